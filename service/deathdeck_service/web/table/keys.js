// Playing without a pointer. Everything is a button, so this only adds shortcuts.

/** @import { Scene } from "./scene.js" */

/** What a player on turn can begin a move with, best first. */
const FIRST_STEPS = ["#hand .lit", ".felt .take", ".prompt .primary"];
const marks = document.documentElement.classList;

addEventListener("keydown", () => marks.add("typing"), { capture: true });
addEventListener("pointerdown", () => marks.remove("typing"), { capture: true });

/** Whether the player has used a key since the last tap. */
export function isTyping() {
  return marks.contains("typing");
}

/**
 * @param {Scene} scene
 * @param {AbortSignal} signal
 */
export function listenToKeys({ turn, shown }, signal) {
  /** @param {KeyboardEvent} event */
  function onKey({ key, ctrlKey, altKey, metaKey }) {
    const { table } = shown.view;
    if (ctrlKey || altKey || metaKey || document.querySelector("dialog[open]")) return;
    if (key === "Escape") return turn.putBack();
    return table && shown.family.pressKey?.(table, turn, key);
  }
  addEventListener("keydown", onKey, { signal });
  addEventListener("keydown", moveAlongRow, { signal });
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
  const resting = place < 0;
  const [before, after] = [
    (resting ? all : all.slice(0, place)).toReversed(),
    all.slice(place + 1),
  ];
  const first = resting && FIRST_STEPS.map((step) => document.querySelector(step)).find(Boolean);
  /** @type {Record<string, unknown>} */
  const targets = {
    ArrowLeft: before[0],
    ArrowRight: after[0],
    ArrowUp: before.find((one) => one.matches(".lit")) ?? first,
    ArrowDown: after.find((one) => one.matches(".lit")) ?? first,
    Home: all[0],
    End: all.at(-1),
  };
  if (!(event.key in targets)) return;
  event.preventDefault();
  const target = targets[event.key];
  if (target instanceof HTMLElement) target.focus();
}
