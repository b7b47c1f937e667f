// Taking a seat, by a link or by a code.

/** @import { Server } from "../api/server.js" */
import { keepPlace, recall } from "../memory.js";
import { h } from "../ui/dom.js";
import { field, form, nameField } from "../ui/forms.js";
import { say } from "../words/index.js";
import { showPage } from "./frame.js";

/**
 * @param {Server} server
 * @param {string} code
 * @param {AbortSignal} signal
 */
export function showInvitation(server, code, signal) {
  const join = async () => location.replace(await takeSeat(server, code, signal));
  showPage(
    h(
      "section",
      { class: "panel narrow" },
      h("h2", {}, say("invited")),
      form(say("take_seat"), join, nameField()),
    ),
  );
}

/** A code leads to the same screen as a link. */
export function codePanel() {
  const props = {
    required: true,
    maxlength: 64,
    autocomplete: "off",
    autocapitalize: "characters",
  };
  const code = field(say("join_code"), h("input", { name: "code", class: "code", ...props }));
  return h(
    "section",
    { class: "panel" },
    h("h2", {}, say("have_code")),
    form(say("join"), async (read) => location.assign(invitation(read("code"))), code),
  );
}

/** @param {string} code */
export function invitation(code) {
  return `#${new URLSearchParams({ join: code })}`;
}

/**
 * @param {Server} server
 * @param {string} code
 * @param {AbortSignal} signal
 */
async function takeSeat(server, code, signal) {
  const grant = await server.join({ join_code: code, name: recall("name").trim() || null }, signal);
  const { id, game } = grant.match;
  return keepPlace({ id, game, seat: grant.seat, token: grant.seat_token });
}
