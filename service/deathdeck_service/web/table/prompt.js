// The line above the hand: what to do now, and the buttons that do it.

/** @import { Move, View } from "../api/types.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Scene } from "./scene.js" */
import { shortName } from "../ui/cards.js";
import { confirmStep, openRules } from "../ui/dialogs.js";
import { button, h, icon } from "../ui/dom.js";
import { label, nameOf, say } from "../words/index.js";
import { nextSteps, outcome } from "./ending.js";

/** @param {Scene} scene */
export function prompt(scene) {
  const { shown, turn } = scene;
  const playing = shown.view.status === "playing";
  const sheet = button(say("score_sheet"), scene.openSheet, { id: "open-sheet" });
  return h(
    "div",
    { class: ["prompt", turn.mine && "on-turn", turn.picks.refusal && "refused"] },
    h("p", { role: "status" }, playing ? sentence(scene) : outcome(shown.view)),
    h("div", { class: "buttons" }, playing ? buttons(scene) : [...nextSteps(scene), sheet]),
  );
}

/**
 * @param {Scene} scene
 * @returns {Child | Child[]}
 */
function sentence({ game, shown: { view }, turn }) {
  const { refusal, choices, hint } = turn.picks;
  const { table } = view;
  if (refusal) {
    const { detail, rule } = refusal;
    const cite =
      game && rule && button(say("rule", { rule }), () => openRules(game, rule), { class: "link" });
    return [detail, " ", cite];
  }
  if (table && table.turn !== view.you?.seat)
    return say("on_turn", { name: nameOf(view.seats[table.turn]) });
  if (!turn.mine) return null;
  if (choices) return say(choices[0].suit ? "ask_suit" : "ask_reverse");
  if (hint) return hint === "thinking" ? say("thinking") : advice(hint);
  if (turn.card && table?.kind === "piles") return say("ask_pile", { card: shortName(turn.card) });
  return [h("b", {}, say("your_turn"), "."), " ", task(view)];
}

/** @param {View} view */
function task({ table, you }) {
  const may = new Set(you?.legal_moves.map((move) => move.type));
  if (table?.kind !== "piles") return say(may.has("discard") ? "ask_discard" : "ask_card");
  if (may.has("take")) return say(may.has("play") ? "ask_answer" : "ask_take");
  if (may.has("draw")) return say("ask_draw");
  if (may.has("knock")) return say("ask_knock");
  if (may.has("pass")) return say("ask_pass");
  if (table.cover !== null) return say("ask_cover", { pile: table.cover + 1 });
  return say("ask_piles", { count: table.open.length });
}

/** @param {Move} move */
function advice({ type, card, pile, suit, reverse }) {
  const facts = { card: card ? shortName(card) : "", pile: (pile ?? 0) + 1 };
  if (suit) return say("hint.name", { ...facts, suit: label("suit", suit) });
  if (reverse) return say("hint.reverse", facts);
  return label("hint", type === "play" && pile !== undefined ? "play_on" : type, facts);
}

/** @param {Scene} scene */
function buttons({ shown: { view }, turn }) {
  const { choices, hint, refusal } = turn.picks;
  /** @type {(move: Move, text: Child | Child[], kind?: string) => HTMLElement} */
  const offer = (move, text, kind = "primary") =>
    button(text, () => turn.attempt(move), { class: ["button", kind] });

  if (choices) {
    const offers = choices.map((move) =>
      move.suit
        ? offer(
            move,
            [icon(`suit-${move.suit}`), label("suit", move.suit)],
            `choice suit-${move.suit}`,
          )
        : offer(move, say(move.reverse ? "reverse" : "keep_direction"), "choice"),
    );
    const cancel = { class: "button quiet", "aria-label": say("cancel") };
    return [...offers, button(icon("cross"), () => turn.putBack(), cancel)];
  }

  const [[draw], [knock], [pass], [layDown]] = /** @type {const} */ ([
    "draw",
    "knock",
    "pass",
    "lay_down",
  ]).map((type) => turn.legal({ type }));
  const askFirst = () =>
    confirmStep(say("lay_down"), say("lay_down_means"), () => turn.attempt(layDown));
  const offers = [
    turn.mine && draw && offer(draw, say("draw")),
    turn.mine && knock && offer(knock, say("knock")),
    turn.mine && pass && (knock ? offer(pass, say("no_knock"), "") : offer(pass, say("pass"))),
    layDown && button([icon("suit-X"), say("lay_down")], askFirst, { id: "lay-down" }),
  ];
  if (!turn.mine || !view.hints) return offers;
  if (typeof hint === "object") return [...offers, offer(hint, say("follow_hint"))];
  // A phone that is short of room shows only the bulb.
  const name = h("span", { class: (refusal || offers.some(Boolean)) && "wide" }, say("hint"));
  return [...offers, button([icon("bulb"), name], () => turn.askHint(), { id: "hint" })];
}
