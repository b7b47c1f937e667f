// The middle of the table in Life after Death.

/** @import { TricksTable } from "../api/types.js" */
/** @import { Scene } from "./scene.js" */
import { chip, face } from "../ui/cards.js";
import { h } from "../ui/dom.js";
import { label, nameOf, say } from "../words/index.js";
import { sideOf } from "./seats.js";

/**
 * Each card lies in front of the seat that played it.
 * @param {TricksTable} table
 * @param {Scene} scene
 */
export function trick(table, scene) {
  const { view } = scene.shown;
  const places = view.seats.map((seat) => {
    const played = table.trick.find((play) => play.seat === seat.seat);
    const whose = played && { role: "group", "aria-label": nameOf(seat) };
    return h(
      "div",
      { id: `played-${seat.seat}`, class: sideOf(seat.seat, view), ...whose },
      played ? face(played.card, table.kind) : h("span", { class: "card gap" }),
    );
  });
  const ribbon = isJudgementDay(scene) && h("p", { class: "ribbon" }, say("judgement_day"));
  return h("div", { class: "trick", role: "group", "aria-label": say("trick") }, places, ribbon);
}

/** @param {Scene} scene */
export function isJudgementDay({ shown: { events } }) {
  const latest = events.findLast(({ type }) => type === "judgement_day" || type === "trick_won");
  return latest?.type === "judgement_day";
}

/** @param {TricksTable} table */
export function discards(table) {
  const cards = table.discards.map(({ card }) => chip(card, table.kind));
  return h(
    "div",
    { class: "tray" },
    h("span", { class: "caption" }, say("discards")),
    h("span", { class: "chips" }, cards),
  );
}

/** @param {Scene} scene */
export function lastTrick({ shown: { events, view } }) {
  const won = events.findLast(({ type }) => type === "trick_won");
  return h(
    "div",
    { class: "tray last-trick" },
    h("span", { class: "caption" }, say("last_trick")),
    h(
      "span",
      { class: "chips" },
      won?.cards?.map((card) => chip(card, "tricks")),
    ),
    won?.combination && h("b", {}, label("combination", won.combination)),
    won &&
      h(
        "span",
        { class: "taker" },
        h("bdi", {}, nameOf(view.seats[won.seat ?? 0])),
        ` +${won.points}`,
      ),
  );
}
