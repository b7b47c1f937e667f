// The table top: the seats round its edge, and what the game's family lays between them.

/** @import { Scene } from "./scene.js" */
import { h } from "../ui/dom.js";
import { say } from "../words/index.js";
import { seatPlate, sideOf } from "./seats.js";

/** @param {Scene} scene */
export function felt(scene) {
  const { view, family } = scene.shown;
  const { table } = view;
  const own = scene.match.ownSeat(view)?.seat ?? 0;
  const inOrder = [...view.seats.slice(own), ...view.seats.slice(0, own)];
  const sides = ["bottom", "right", "top", "left"].map((side) => {
    const seats = inOrder.filter(({ seat }) => sideOf(seat, scene) === side);
    return h(
      "div",
      { class: ["side", side] },
      seats.map((seat) => seatPlate(seat, scene)),
    );
  });
  const { middle, aside, across = 3, mood } = table ? family.felt(table, scene) : {};
  return h(
    "section",
    {
      class: ["felt", table?.kind, mood],
      style: { "--across": across },
      "aria-label": say("table"),
    },
    sides,
    h("div", { class: "aside" }, aside),
    h("div", { id: "middle" }, middle),
  );
}
