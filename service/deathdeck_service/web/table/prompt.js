// The line above the hand: what to do now, and the buttons that do it.

/** @import { Move } from "../api/types.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Turn } from "./turn.js" */
import { openRules } from "../ui/dialogs.js";
import { button, h, icon } from "../ui/dom.js";
import { nameOf, say } from "../words/index.js";
import { nextSteps, outcome } from "./ending.js";

/** @param {Scene} scene */
export function prompt(scene) {
  const { shown, turn } = scene;
  const playing = shown.view.status === "playing";
  const sheet = button(say("score_sheet"), scene.openSheet, { id: "open-sheet" });
  const offers = playing ? buttons(scene) : [...nextSteps(scene), sheet];
  return h(
    "div",
    { class: ["prompt", turn.mine && "on-turn", turn.picks.refusal && "refused"] },
    h("p", { role: "status" }, playing ? sentence(scene) : outcome(shown.view)),
    h("div", { class: "buttons", "data-row": true }, offers),
  );
}

/**
 * A button that makes a move.
 * @param {Turn} turn
 * @param {Move} move
 * @param {Child | Child[]} text
 */
export function offer(turn, move, text, look = "primary") {
  return button(text, () => turn.attempt(move), { class: ["button", look] });
}

/**
 * @param {Scene} scene
 * @returns {Child | Child[]}
 */
function sentence({ game, shown: { view, family }, turn }) {
  const { refusal, hint } = turn.picks;
  const { table, seats, you } = view;
  if (refusal) {
    const { detail, rule } = refusal;
    const cite =
      game && rule && button(say("rule", { rule }), () => openRules(game, rule), { class: "link" });
    return [detail, " ", cite];
  }
  const other = seats.find(({ seat }) => seat === table?.turn && seat !== you?.seat);
  if (other) return say("on_turn", { name: nameOf(other) });
  if (!table || !turn.mine) return null;
  if (hint) return hint === "thinking" ? say("thinking") : family.advice(hint);
  const may = new Set(you?.legal_moves.map((move) => move.type));
  const question = family.question?.(turn);
  return question ?? [h("b", {}, say("your_turn"), "."), " ", family.task(table, may)];
}

/** @param {Scene} scene */
function buttons({ shown: { view, family }, turn }) {
  const { choices, hint, refusal } = turn.picks;
  const offers = family.buttons?.(turn) ?? [];
  if (choices || !turn.mine || !view.hints) return offers;
  if (typeof hint === "object") return [...offers, offer(turn, hint, say("follow_hint"))];
  // A phone that is short of room shows only the bulb.
  const name = h("span", { class: (refusal || offers.some(Boolean)) && "wide" }, say("hint"));
  return [...offers, button([icon("bulb"), name], () => turn.askHint(), { id: "hint" })];
}
