// The turn and its clock, for the top of a dialog that covers the table.

/** @import { Scene } from "./scene.js" */
import { closeDialogs } from "../ui/dialogs.js";
import { button, h } from "../ui/dom.js";
import { say } from "../words/index.js";
import { clock, whoseTurn } from "./seats.js";

/** @param {Scene} scene */
export function reminder({ shown: { latest, due, secondsLeft, unhurried } }) {
  const seat = latest.status === "playing" && latest.seats[latest.table?.turn ?? -1];
  if (!seat || unhurried || (!due && secondsLeft === null)) return null;
  return h(
    "div",
    { class: [due && "on-turn"] },
    h("span", { "aria-live": due && "assertive" }, due ? say("your_turn") : whoseTurn(seat)),
    secondsLeft !== null && clock(secondsLeft),
    due && button(say("to_the_table"), closeDialogs),
  );
}
