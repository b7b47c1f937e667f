// One match, from its lobby to its last score sheet. Changes go one way round: a tap becomes a
// request, the stream tells what happened, `Playback` paces it, and `draw` shows it.

/** @import { Game } from "../api/types.js" */
/** @import { Place } from "../memory.js" */
/** @import { Scene } from "../table/scene.js" */
import { Match } from "../api/match.js";
import { forgetPlace, keepPlace } from "../memory.js";
import { felt } from "../table/felt.js";
import { hand } from "../table/hand.js";
import { keepingFocus, listenToKeys } from "../table/keys.js";
import { Log } from "../table/log.js";
import { Playback } from "../table/playback.js";
import { prompt } from "../table/prompt.js";
import { Sheet } from "../table/sheet.js";
import { Turn } from "../table/turn.js";
import { openRules } from "../ui/dialogs.js";
import { button, h, icon, update } from "../ui/dom.js";
import { say } from "../words/index.js";
import { showScreen } from "./frame.js";
import { lobby } from "./lobby.js";
import { openMenu } from "./menu.js";

const CLOCK_TICK_MS = 500;

/**
 * Runs until `signal` aborts or the match is gone.
 * @param {Game | undefined} game
 * @param {Place} place
 * @param {AbortSignal} signal
 */
export async function showMatch(game, place, signal) {
  const match = new Match(place, signal);
  const { view, events } = await match.catchUp();
  if (view.rematch_id) return goToRematch(place, view.rematch_id);

  const shown = new Playback(view, events, draw, signal);
  /** @type {Scene} */
  const scene = { game, match, shown, turn: new Turn(match, shown, draw), openSheet };
  const [log, sheet, waiting] = [new Log(scene), new Sheet(scene), lobby(scene)];
  const name = game?.name ?? "Deathdeck";
  const title = h("h1");
  const table = h("div", { class: "table" });
  const tools = [
    game && tool("book", say("rules"), () => openRules(game)),
    tool("tally", say("scores"), openSheet),
    tool("menu", say("menu"), () => openMenu(scene)),
  ];
  showScreen("match", [title, tools], waiting.panel, table, log.element);

  function openSheet() {
    return sheet.open();
  }

  function draw() {
    if (signal.aborted) return;
    const { view } = shown;
    update(title, name, h("small", {}, subtitle(scene)));
    document.title = `${scene.turn.mine ? say("your_turn") : name} · Deathdeck`;
    waiting.panel.hidden = view.status !== "waiting";
    table.hidden = log.element.hidden = !waiting.panel.hidden;
    table.dataset["version"] = String(view.version);
    if (table.hidden) return waiting.draw();
    keepingFocus(table, scene, () => update(table, felt(scene), prompt(scene), hand(scene)));
    log.draw();
    sheet.draw();
  }

  draw();
  listenToKeys(scene, signal);
  const clock = setInterval(() => shown.secondsLeft === null || draw(), CLOCK_TICK_MS);
  signal.addEventListener("abort", () => clearInterval(clock));
  for await (const change of match.changesAfter(view.version)) {
    if (change.view.rematch_id) return goToRematch(place, change.view.rematch_id);
    shown.add(change);
  }
}

/**
 * The same tokens open a rematch.
 * @param {Place} place
 * @param {string} id
 */
function goToRematch(place, id) {
  forgetPlace(place);
  location.replace(keepPlace({ ...place, id }));
}

/** @param {Scene} scene */
function subtitle({ shown: { view } }) {
  const notes = [
    view.deal > 0 && say("deal", { deal: view.deal }),
    view.practice && say("practice"),
    !view.you && say("watching"),
  ];
  return notes.filter(Boolean).join(" · ");
}

/**
 * @param {string} symbol
 * @param {string} name
 * @param {() => unknown} open
 */
function tool(symbol, name, open) {
  return button([icon(symbol), h("span", { class: "wide" }, name)], open, {
    class: "button quiet",
  });
}
