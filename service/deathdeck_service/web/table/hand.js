// The player's own cards. They overlap, and wrap into as many rows as they need.

/** @import { Scene } from "./scene.js" */
import { cardName, face } from "../ui/cards.js";
import { button, h } from "../ui/dom.js";
import { say } from "../words/index.js";

/** @param {Scene} scene */
export function hand({ shown: { view, family }, turn }) {
  if (!view.you) return null;
  const { hand } = view.you;
  const playable = hand.map((card) => turn.mine && turn.legal({ card }).length > 0);
  // The hand is one stop for the Tab key; keys.js moves along it.
  const tabStop = turn.picks.place ?? Math.max(playable.indexOf(true), 0);
  const cards = hand.map((card, place) => {
    const name = cardName(card, family.figures);
    return button(face(card, family.figures), () => turn.tapCard(place), {
      id: `card-${card}-${place - hand.indexOf(card)}`,
      class: [playable[place] && "lit"],
      "data-card": card,
      "aria-label": playable[place] ? say("playable", { card: name }) : name,
      "aria-pressed": String(turn.mine && place === turn.picks.place),
      tabindex: place === tabStop ? 0 : -1,
    });
  });
  const props = {
    id: "hand",
    class: [view.table?.kind, turn.mine && "on-turn"],
    style: { "--count": hand.length },
    role: "toolbar",
    tabindex: -1,
    "data-row": true,
    "aria-label": say("your_hand", { count: hand.length }),
    "aria-busy": String(turn.busy),
  };
  return h("div", props, cards);
}
