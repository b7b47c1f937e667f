// The table top: the seats round its edge, the stock, and the piles or the trick in the middle.

/** @import { Scene } from "./scene.js" */
import { back } from "../ui/cards.js";
import { button, h } from "../ui/dom.js";
import { say } from "../words/index.js";
import { direction, piles } from "./piles.js";
import { seatPlate, sideOf } from "./seats.js";
import { discards, isJudgementDay, lastTrick, trick } from "./tricks.js";

/** @param {Scene} scene */
export function felt(scene) {
  const { view } = scene.shown;
  const { table } = view;
  const own = view.you?.seat ?? 0;
  const inOrder = [...view.seats.slice(own), ...view.seats.slice(0, own)];
  const sides = ["bottom", "right", "top", "left"].map((side) => {
    const seats = inOrder.filter(({ seat }) => sideOf(seat, view) === side);
    return h(
      "div",
      { class: ["side", side] },
      seats.map((seat) => seatPlate(seat, scene)),
    );
  });
  const [middle, aside] =
    table?.kind === "piles"
      ? [piles(table, scene), [stock(scene), direction(table)]]
      : [table && trick(table, scene), table && [discards(table), stock(scene), lastTrick(scene)]];
  return h(
    "section",
    {
      class: ["felt", table?.kind, isJudgementDay(scene) && "judgement"],
      style: { "--across": table?.kind === "piles" ? table.piles.length : 3 },
      "aria-label": say("table"),
    },
    sides,
    h("div", { class: "aside" }, aside),
    h("div", { id: "middle" }, middle),
  );
}

/** @param {Scene} scene */
function stock({ shown: { view }, turn }) {
  const count = view.stock_count;
  const cards = [count ? back() : h("span", { class: "card gap" }), h("b", {}, count)];
  const props = { id: "stock", "aria-label": say("stock", { count }) };
  if (!view.you || view.table?.kind !== "piles") return h("div", { ...props, role: "img" }, cards);
  const lit = !turn.busy && turn.legal({ type: "draw" }).length > 0;
  return button(cards, () => turn.attempt({ type: "draw" }), { ...props, class: [lit && "lit"] });
}
