// The score sheet, from GET /scores. It opens by itself when a deal ends.

/** @import { Result, ScoreItem, Scores, View } from "../api/types.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Playback } from "./playback.js" */
/** @import { Scene } from "./scene.js" */
import { chip } from "../ui/cards.js";
import { closeDialogs, openDialog } from "../ui/dialogs.js";
import { button, h, icon, update } from "../ui/dom.js";
import { label, nameOf, say } from "../words/index.js";
import { nextSteps, outcome } from "./ending.js";

export class Sheet {
  #scene;
  #body = h("div", { class: "sheet" });
  /** @type {Scores | undefined} */
  #scores;
  /** How many deals have been counted, as far as the player has been shown. */
  #counted;

  /** @param {Scene} scene */
  constructor(scene) {
    this.#scene = scene;
    const { deal, status } = scene.shown.view;
    this.#counted = status === "abandoned" ? deal : Math.max(deal - 1, 0);
  }

  async open() {
    this.#scores = await this.#scene.match.scores();
    if (!this.#body.isConnected) openDialog(say("score_sheet"), this.#body);
    this.draw();
  }

  draw() {
    const { view, settled } = this.#scene.shown;
    const counted = view.deal - Number(view.status === "playing" || view.status === "abandoned");
    if (settled && counted > this.#counted) {
      this.#counted = counted;
      this.open();
    }
    if (this.#scores && this.#body.isConnected) update(this.#body, page(this.#scores, this.#scene));
  }
}

/**
 * @param {Scores} scores
 * @param {Scene} scene
 */
function page(scores, scene) {
  const { view } = scene.shown;
  const last = scores.deals.at(-1);
  const goal = scene.game && (scene.game.lowest_wins ? "goal_low" : "goal_high");
  const back = button(say("back_to_table"), closeDialogs, { class: "button primary" });
  const target = view.options.target_score ?? "";
  return [
    view.status === "finished" && h("p", { class: "verdict" }, icon("king"), outcome(view)),
    last ? count(last, scores, scene.shown) : h("p", {}, say("no_scores")),
    scores.deals.length > 1 && history(scores, view),
    goal && h("p", { class: "muted" }, say(goal, { target })),
    h("div", { class: "buttons" }, view.status === "playing" ? back : nextSteps(scene)),
  ];
}

/**
 * The latest deal, item by item.
 * @param {Result} result
 * @param {Scores} scores
 * @param {Playback} shown
 */
function count(result, { deals, totals }, shown) {
  const { view, family } = shown;
  const changesHead = family.changesHead?.();
  const name = result.seat === null ? "" : nameOf(view.seats[result.seat]);
  const caption = `${say("deal", { deal: deals.length })}: ${label("ending", result.reason, { name })}`;
  const rows = view.seats.map(({ seat }) =>
    h(
      "tr",
      { class: [seat === view.you?.seat && "own"] },
      h(
        "th",
        { scope: "row" },
        h("bdi", { class: "name" }, nameOf(view.seats[seat])),
        h(
          "ul",
          { class: "items" },
          result.breakdown[seat].items.map((it) => item(it, shown)),
        ),
      ),
      h("td", {}, result.points[seat]),
      changesHead && h("td", {}, signed(result.changes[seat])),
      h("td", { class: "sum" }, totals[seat]),
    ),
  );
  const heads = [say("seat"), say("points_head"), changesHead, say("total")];
  return table(caption, heads, rows);
}

/**
 * @param {ScoreItem} item
 * @param {Playback} shown
 */
function item({ cards, points, bonus, combination }, { view, family }) {
  return h(
    "li",
    { class: view.table?.kind },
    h(
      "span",
      { class: "chips" },
      cards.map((card) => chip(card, family.figures)),
    ),
    h("span", {}, bonus ? `${points - bonus} + ${bonus}` : points),
    combination && h("span", { class: "muted" }, label("combination", combination)),
  );
}

/**
 * @param {Scores} scores
 * @param {View} view
 */
function history({ deals }, { seats }) {
  const rows = seats.map((seat) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, h("bdi", { class: "name" }, nameOf(seat))),
      deals.map(({ changes }) => h("td", {}, signed(changes[seat.seat]))),
    ),
  );
  const all = table(say("all_deals"), [say("seat"), ...deals.map((_, n) => n + 1)], rows);
  return h("div", { class: "history", tabindex: 0 }, all);
}

/**
 * @param {string} caption
 * @param {Child[]} heads
 * @param {HTMLElement[]} rows
 */
function table(caption, heads, rows) {
  const cells = heads.map((head) => head && h("th", { scope: "col" }, head));
  return h(
    "table",
    {},
    h("caption", {}, caption),
    h("thead", {}, h("tr", {}, cells)),
    h("tbody", {}, rows),
  );
}

/** @param {number} change */
function signed(change) {
  return change < 0 ? `−${-change}` : change > 0 ? `+${change}` : "0";
}
