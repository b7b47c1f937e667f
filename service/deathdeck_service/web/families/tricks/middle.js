// The middle of the table: the trick, the discards, the stock and the last trick.

/** @import { TricksTable } from "../../api/types.js" */
/** @import { Scene } from "../../table/scene.js" */
import { sideOf } from "../../table/seats.js";
import { stock } from "../../table/stock.js";
import { chip, face } from "../../ui/cards.js";
import { h } from "../../ui/dom.js";
import { label, nameOf, say } from "../../words/index.js";

export const FIGURES = { JS: "devil", QH: "angel" };

/**
 * @param {TricksTable} table
 * @param {Scene} scene
 */
export function felt(table, scene) {
  return {
    middle: trick(table, scene),
    aside: [discards(table), stock(scene.shown.view.stock_count), lastTrick(scene)],
    across: 3,
    mood: isJudgementDay(scene) && "judgement",
  };
}

/**
 * Each card lies in front of the seat that played it.
 * @param {TricksTable} table
 * @param {Scene} scene
 */
function trick(table, scene) {
  const { view } = scene.shown;
  const places = view.seats.map((seat) => {
    const played = table.trick.find((play) => play.seat === seat.seat);
    const whose = played && { role: "group", "aria-label": nameOf(seat) };
    return h(
      "div",
      { id: `played-${seat.seat}`, class: sideOf(seat.seat, view), ...whose },
      played ? face(played.card, FIGURES) : h("span", { class: "card gap" }),
    );
  });
  const ribbon = isJudgementDay(scene) && h("p", { class: "ribbon" }, say("judgement_day"));
  return h("div", { class: "trick", role: "group", "aria-label": say("trick") }, places, ribbon);
}

/** @param {Scene} scene */
function isJudgementDay({ shown: { events } }) {
  const latest = events.findLast(({ type }) => type === "judgement_day" || type === "trick_won");
  return latest?.type === "judgement_day";
}

/** @param {TricksTable} table */
function discards(table) {
  const cards = table.discards.map(({ card }) => chip(card, FIGURES));
  return h(
    "div",
    { class: "tray" },
    h("span", { class: "caption" }, say("discards")),
    h("span", { class: "chips" }, cards),
  );
}

/** @param {Scene} scene */
function lastTrick({ shown: { events, view } }) {
  const won = events.findLast(({ type }) => type === "trick_won");
  return h(
    "div",
    { class: "tray last-trick" },
    h("span", { class: "caption" }, say("last_trick")),
    h(
      "span",
      { class: "chips" },
      won?.cards?.map((card) => chip(card, FIGURES)),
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
