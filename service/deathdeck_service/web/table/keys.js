// Playing without a pointer. Everything is a button, so this only adds shortcuts and leads the focus.

/** @import { Scene } from "./scene.js" */

/** Where the focus goes after a step of a move, if nothing that the family names is there. */
const LAST_RESORTS = [".prompt .primary", "#hand button"];

/** Whether the player has used a key since the last tap. */
let typing = false;
let lastStep = "";

/**
 * @param {Scene} scene
 * @param {AbortSignal} signal
 */
export function listenToKeys({ turn, shown }, signal) {
  /** @param {KeyboardEvent} event */
  function onKey({ key, ctrlKey, altKey, metaKey }) {
    const { table } = shown.view;
    typing = true;
    if (ctrlKey || altKey || metaKey || document.querySelector("dialog[open]")) return;
    if (key === "Escape") return turn.putBack();
    return table && shown.family.pressKey?.(table, turn, key);
  }
  addEventListener("keydown", onKey, { signal });
  addEventListener("keydown", moveAlongRow, { signal });
  addEventListener("pointerdown", () => (typing = false), { signal });
}

/**
 * Left and right go to the neighbour; up and down to the nearest that is lit.
 * @param {KeyboardEvent} event
 */
function moveAlongRow(event) {
  const here = document.activeElement;
  const row = here?.closest("[data-row]");
  if (!row || event.altKey || event.metaKey) return;
  const all = [...row.querySelectorAll("button")];
  const place = all.findIndex((one) => one === here);
  const [before, after] = [all.slice(0, place).reverse(), all.slice(place + 1)];
  /** @type {Record<string, HTMLElement | undefined>} */
  const targets = {
    ArrowLeft: before[0],
    ArrowRight: after[0],
    ArrowUp: before.find((one) => one.matches(".lit")),
    ArrowDown: after.find((one) => one.matches(".lit")),
    Home: all[0],
    End: all.at(-1),
  };
  if (!(event.key in targets)) return;
  event.preventDefault();
  targets[event.key]?.focus();
}

/**
 * Redraws. If that took a keyboard player's move a step on, the focus follows.
 * @param {HTMLElement} table
 * @param {Scene} scene
 * @param {() => void} redraw
 */
export function keepingFocus(table, { turn, shown }, redraw) {
  const here = document.activeElement;
  const playing = here === document.body || table.contains(here);
  redraw();
  const { version, place, choices } = turn.picks;
  const step = JSON.stringify([version, place, choices]);
  if (turn.busy || step === lastStep) return;
  lastStep = step;
  const stranded = document.activeElement === document.body;
  const refused = turn.card && !turn.legal({ card: turn.card }).length;
  if (!typing || !playing || refused || !(turn.mine || stranded)) return;
  const wanted = [...shown.family.focus, ...LAST_RESORTS];
  const next = wanted.map((selector) => table.querySelector(selector)).find(Boolean);
  if (next instanceof HTMLElement) next.focus();
}
