// Who sits where, and what everyone knows of them.

/** @import { Seat, View } from "../api/types.js" */
/** @import { Scene } from "./scene.js" */
import { h, icon } from "../ui/dom.js";
import { label, nameOf, say } from "../words/index.js";

const HURRY_SECONDS = 5;

/**
 * The viewer sits at the bottom, and the seat after each seat is on its right.
 * @param {number} seat
 * @param {View} view
 */
export function sideOf(seat, { seats, you }) {
  const steps = (seat - (you?.seat ?? 0) + seats.length) % seats.length;
  if (steps === 0) return "bottom";
  if (seats.length < 4) return "top";
  return steps === 1 ? "right" : steps === seats.length - 1 ? "left" : "top";
}

/**
 * @param {Seat} seat
 * @param {Scene} scene
 */
export function seatPlate(seat, { shown: { view, family, secondsLeft } }) {
  const { table } = view;
  const onTurn = view.status === "playing" && table?.turn === seat.seat;
  const standing = family.standing?.(seat) ?? say("points", { count: seat.total });
  const cards = { role: "img", "aria-label": say("cards", { count: seat.hand_count }) };
  const name = nameOf(seat);
  return h(
    "div",
    {
      id: `seat-${seat.seat}`,
      class: ["seat", onTurn && "on-turn"],
      role: "group",
      "aria-label": onTurn ? say("on_turn", { name }) : name,
    },
    h("span", { class: "card back", ...cards }, h("b", {}, seat.hand_count)),
    h("bdi", { class: "name", title: name }, name),
    h("span", { class: "total" }, standing),
    h(
      "span",
      { class: "badges" },
      view.dealer === seat.seat && mark("dealer", say("dealer")[0], say("dealer")),
      seat.level && mark("bot", icon("robot"), say("bot", { level: label("level", seat.level) })),
    ),
    h(
      "span",
      { class: "notices" },
      table && family.notice?.(table, seat),
      view.winners.includes(seat.seat) && h("span", { class: "badge notice" }, say("winner")),
      onTurn && secondsLeft !== null && clock(secondsLeft),
    ),
  );
}

/**
 * @param {string} kind
 * @param {string | Node} symbol
 * @param {string} title
 */
function mark(kind, symbol, title) {
  return h("span", { class: ["badge", kind], role: "img", title, "aria-label": title }, symbol);
}

/** @param {number} count Seconds. */
function clock(count) {
  const time = `${Math.floor(count / 60)}:${String(count % 60).padStart(2, "0")}`;
  const kind = ["badge notice", count <= HURRY_SECONDS && "hurry"];
  const props = { class: kind, role: "timer", "aria-label": say("seconds", { count }) };
  return h("span", props, icon("clock"), time);
}
