// In a guided deal, each of the player's turns brings one of the server's tips.

/** @import { Tip } from "../api/types.js" */
/** @import { Scene } from "./scene.js" */
import { h } from "../ui/dom.js";
import { explains, tipLine } from "../ui/rules.js";

/**
 * Returns a function that draws the tip for now.
 * @param {Scene} scene
 */
export function coach({ game, guided, shown, turn }) {
  // The cards are on the table already, and a first deal can have fewer than usual.
  const tips = game?.how_to_play?.filter(({ topic }) => topic !== "deal") ?? [];
  /** @type {Tip[]} One for each turn so far. */
  const told = [];

  return () => {
    const { view, events, family } = shown;
    const { table, you, status } = view;
    if (!guided || !table || !you || status !== "playing") return null;
    const own = events.filter(({ seat }) => seat === you.seat);
    const turns = Math.max(own.filter(({ type }) => type === "turn_started").length, 1);
    while (told.length < turns) told.push(nextTip(tips, told, you.hand));
    const topic = turn.mine && family.topic?.(table, turn);
    const tip = tips.find((one) => one.topic === topic) ?? told[turns - 1];
    const beginner = !own.some(({ type }) => type === "played");
    return h(
      "div",
      { id: "coach", "aria-live": "polite" },
      tip && tipLine(tip, family.figures),
      beginner && h("p", {}, h("b", {}, family.howToTap())),
    );
  };
}

/**
 * The first that is new, unless it is about cards that the player lacks.
 * @param {Tip[]} tips
 * @param {Tip[]} told
 * @param {string[]} hand
 */
function nextTip(tips, told, hand) {
  /** @type {(tip: Tip) => boolean} */
  const useful = (tip) => !tip.cards.length || hand.some((card) => explains(tip, card));
  return tips.find((tip) => !told.includes(tip) && useful(tip)) ?? tips[tips.length - 1];
}
