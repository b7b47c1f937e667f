// What the prompt says and offers.

/** @import { Move, PilesTable } from "../../api/types.js" */
/** @import { Turn } from "../../table/turn.js" */
import { offer } from "../../table/prompt.js";
import { shortName } from "../../ui/cards.js";
import { confirmStep } from "../../ui/dialogs.js";
import { button, icon } from "../../ui/dom.js";
import { label, say } from "../../words/index.js";

/**
 * @param {PilesTable} table
 * @param {Set<string>} may
 */
export function task(table, may) {
  if (may.has("take")) return say(may.has("play") ? "ask_answer" : "ask_take");
  if (may.has("draw")) return say("ask_draw");
  if (may.has("knock")) return say("ask_knock");
  if (may.has("pass")) return say("ask_pass");
  if (table.cover !== null) return say("ask_cover", { pile: table.cover + 1 });
  return say("ask_piles", { count: table.open.length });
}

/** @param {Turn} turn */
export function question({ card, picks: { choices } }) {
  if (choices) return say(choices[0].suit ? "ask_suit" : "ask_reverse");
  return card && say("ask_pile", { card: shortName(card) });
}

/** @param {Move} move */
export function advice({ type, card, pile, suit, reverse }) {
  const facts = { card: card ? shortName(card) : "", pile: (pile ?? 0) + 1 };
  if (suit) return say("hint.name", { ...facts, suit: label("suit", suit) });
  if (reverse) return say("hint.reverse", facts);
  return label("hint", type === "play" ? "play_on" : type, facts);
}

/** @param {Turn} turn */
export function buttons(turn) {
  const { choices } = turn.picks;
  if (choices) {
    const cancel = { class: "button quiet", "aria-label": say("cancel") };
    const offers = choices.map((move) => choice(turn, move));
    return [...offers, button(icon("cross"), () => turn.putBack(), cancel)];
  }

  const types = /** @type {const} */ (["draw", "knock", "pass", "lay_down"]);
  const [[draw], [knock], [pass], [layDown]] = types.map((type) => turn.legal({ type }));
  const askFirst = () =>
    confirmStep(say("lay_down"), say("lay_down_means"), () => turn.attempt(layDown));
  return [
    turn.mine && draw && offer(turn, draw, say("draw")),
    turn.mine && knock && offer(turn, knock, say("knock")),
    turn.mine &&
      pass &&
      offer(turn, pass, say(knock ? "no_knock" : "pass"), knock ? "" : "primary"),
    layDown && button([icon("suit-X"), say("lay_down")], askFirst, { id: "lay-down" }),
  ];
}

/**
 * @param {Turn} turn
 * @param {Move} move
 */
function choice(turn, move) {
  const { suit, reverse } = move;
  if (!suit) return offer(turn, move, say(reverse ? "reverse" : "keep_direction"), "choice");
  return offer(turn, move, [icon(`suit-${suit}`), label("suit", suit)], `choice suit-${suit}`);
}
