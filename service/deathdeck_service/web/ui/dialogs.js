// What is shown over a screen.

/** @import { Game } from "../api/types.js" */
/** @import { Child } from "./dom.js" */
import { say } from "../words/index.js";
import { button, byId, h, icon } from "./dom.js";
import { dropSecondTap } from "./taps.js";

const TOAST_MS = 6000;
let toastTimer = 0;

/**
 * @param {string} title
 * @param {...(Child | Child[])} content
 */
export function openDialog(title, ...content) {
  const close = { class: "button quiet", "aria-label": say("close") };
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    h(
      "header",
      {},
      h("h2", {}, title),
      button(icon("cross"), () => dialog.close(), close),
    ),
    h("div", { class: "dialog-body", tabindex: 0 }, ...content),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/**
 * Asks before a step that cannot be undone.
 * @param {string} step
 * @param {string} consequence
 * @param {() => unknown} take
 */
export function confirmStep(step, consequence, take) {
  const agree = () => {
    dropSecondTap();
    closeDialogs();
    return take();
  };
  dropSecondTap();
  const dialog = openDialog(
    step,
    h("p", {}, consequence),
    h(
      "div",
      { class: "buttons" },
      button(step, agree, { class: "button danger" }),
      button(say("cancel"), () => dialog.close()),
    ),
  );
}

/**
 * @param {Game} game
 * @param {string} [citedId] The rule to open them at.
 */
export function openRules(game, citedId) {
  const rules = game.rules.map(({ id, title, text, ruling }) =>
    h(
      "article",
      { class: ["rule", id === citedId && "cited"], tabindex: -1 },
      h("h3", {}, h("span", { class: "tag" }, id), " ", title),
      text && h("p", {}, text),
      ruling && h("p", { class: "muted" }, h("b", {}, say("ruling")), " ", ruling),
    ),
  );
  openDialog(say("rules_of", { game: game.name }), rules);
  const cited = rules.find((rule) => rule.matches(".cited"));
  cited?.focus();
  cited?.scrollIntoView({ block: "center" });
}

/** @param {string} sentence */
export function toast(sentence) {
  const note = byId("toast");
  note.togglePopover(true);
  note.textContent = sentence;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => note.togglePopover(false), TOAST_MS);
}
