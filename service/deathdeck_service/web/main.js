// Picks the screen from the address's fragment, which browsers never send to a server:
//
//   (none)                  start a match, or join one
//   #join=CODE              an invitation
//   #match=ID&seat=N        a match whose token this browser has kept
//   #match=ID&token=TOKEN   any match, with a token that plays or watches

import { connection } from "./api/connection.js";
import { Refusal, isRefusal } from "./api/http.js";
import { Match } from "./api/match.js";
import { Server } from "./api/server.js";
import { findPlace, keepPlace } from "./memory.js";
import { showDeadEnd } from "./screens/frame.js";
import { showInvitation } from "./screens/join.js";
import { showMatch } from "./screens/match.js";
import { showStart } from "./screens/start.js";
import { closeDialogs, toast } from "./ui/dialogs.js";
import { byId } from "./ui/dom.js";
import { language, say } from "./words/index.js";

/** Aborting it ends the requests, timers and listeners of the screen on show. */
let visit = new AbortController();
/** @type {Server | undefined} */
let server;

async function route() {
  visit.abort();
  visit = new AbortController();
  closeDialogs();
  try {
    await open(new URLSearchParams(location.hash.slice(1)), visit.signal);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    visit.abort();
    closeDialogs();
    showDeadEnd(isRefusal(error, "unauthorized") ? say("no_access") : error.message);
  }
}

/**
 * @param {URLSearchParams} address
 * @param {AbortSignal} signal
 */
async function open(address, signal) {
  server ??= await Server.connect(signal);
  const [id, token, code] = ["match", "token", "join"].map((name) => address.get(name));
  if (code) return showInvitation(server, code, signal);
  if (!id) return showStart(server, signal);
  if (token && /^[\w-]+$/.test(token)) {
    const { game, you } = await new Match({ id, token }, signal).view();
    return location.replace(keepPlace({ id, token, game, seat: you?.seat ?? null }));
  }
  const place = findPlace(location.hash);
  return place ? showMatch(server.game(place.game), place, signal) : showDeadEnd(say("no_access"));
}

// A refusal that no screen has a better place for is shown here, so buttons need no `catch`.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal) toast(event.reason.message);
  else if (event.reason?.name !== "AbortError") return;
  event.preventDefault();
});
connection.addEventListener("lost", () => (byId("connection").textContent ||= say("offline")));
connection.addEventListener("found", () => byId("connection").replaceChildren());
addEventListener("hashchange", route);
document.documentElement.lang = language;
route();
