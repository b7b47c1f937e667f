// The score sheet, from GET /scores. It opens by itself when a deal ends.

/** @import { Result, ScoreItem, Scores } from "../api/types.js" */
/** @import { Playback } from "./playback.js" */
/** @import { Scene } from "./scene.js" */
import { chips } from "../ui/cards.js";
import { closeDialogs, openDialog } from "../ui/dialogs.js";
import { button, h, icon, table, update } from "../ui/dom.js";
import { label, say } from "../words/index.js";
import { nameOf } from "../words/names.js";
import { mayHaveRematch, nextSteps, outcome } from "./ending.js";
import { openReplay } from "./replay.js";

export class Sheet {
  #scene;
  #body = h("div", { class: "sheet" });
  /** @type {Scores | undefined} */
  #scores;
  /** How many deals have been counted, as far as the player has been shown. */
  #counted;
  /** A resignation can end the match with no deal to count. */
  #ended = false;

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

  /**
   * The final result, to read over the rematch.
   * @param {string} address This match's.
   */
  async keepsake(address) {
    const scores = await this.#scene.match.scores();
    const steps = [
      button(say("to_the_table"), closeDialogs, { class: "button primary" }),
      h("a", { class: "button", href: address }, say("open_last_match")),
    ];
    return h(
      "div",
      { class: "sheet" },
      h("p", {}, say("rematch_begun")),
      results(scores, this.#scene),
      h("div", { class: "buttons" }, steps),
    );
  }

  draw() {
    const { view, settled } = this.#scene.shown;
    const counted = view.deal - Number(view.status === "playing" || view.status === "abandoned");
    const ended = view.status === "finished";
    if (settled && (counted > this.#counted || ended !== this.#ended)) {
      [this.#counted, this.#ended] = [counted, ended];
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
  const { view, family } = scene.shown;
  const { length: deals } = scores.deals;
  const back = button(say("back_to_table"), closeDialogs, { class: "button primary" });
  const replay = deals > 0 && button(say("replay"), () => openReplay(deals, scene));
  const lesson = scene.guided && scene.game?.how_to_play?.find(({ topic }) => topic === "score");
  const stakes = lesson ? lesson.text : [family.scoring?.(), " ", goal(scores, scene)];
  return [
    ...results(scores, scene),
    deals > 1 && history(scores, scene),
    h("p", { class: "muted" }, stakes),
    mayHaveRematch(scene) && h("p", {}, say("rematch_may_come")),
    h("div", { class: "buttons" }, view.status === "playing" ? back : nextSteps(scene), replay),
  ];
}

/**
 * @param {Scores} scores
 * @param {Scene} scene
 */
function results(scores, { shown }) {
  const last = scores.deals.at(-1);
  return [
    shown.view.status === "finished" &&
      h("p", { class: "verdict" }, icon("king"), outcome(shown.view)),
    last ? count(last, scores, shown) : h("p", {}, say("no_scores")),
  ];
}

/**
 * What ends the match, or what has ended it.
 * @param {Scores} scores
 * @param {Scene} scene
 */
function goal({ totals }, { game, shown: { view } }) {
  if (!game) return null;
  const [target, deals] = [view.options.target_score ?? 0, view.options.max_deals ?? 0];
  const who = say(game.lowest_wins ? "lowest_wins" : "highest_wins");
  if (view.status === "finished" && Math.max(...totals) < target) {
    const playing = view.seats.filter(({ resigned }) => !resigned);
    return playing.length < 2
      ? say("ended_by_resigning")
      : `${say("ended_by_deals", { deals })} ${who}`;
  }
  const usual = game.options.find(({ name }) => name === "max_deals")?.default;
  return `${say(deals === usual ? "goal" : "goal_or_deals", { target, deals })} ${who}`;
}

/**
 * The latest deal, item by item.
 * @param {Result} result
 * @param {Scores} scores
 * @param {Playback} shown
 */
function count(result, { deals, totals }, shown) {
  const { view, family } = shown;
  const own = family.totalsHead?.();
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
      own && h("td", {}, signed(result.changes[seat])),
      h("td", { class: "sum" }, totals[seat]),
    ),
  );
  const heads = [say("seat"), say("points_head"), own && say("change"), own ?? say("total")];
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
    chips(cards, family.figures),
    h("span", {}, bonus ? `${points - bonus} + ${bonus}` : points),
    combination && h("span", { class: "muted" }, label("combination", combination)),
  );
}

/**
 * @param {Scores} scores
 * @param {Scene} scene
 */
function history({ deals }, scene) {
  const heads = deals.map((_, place) => {
    const deal = place + 1;
    const props = { class: "link", "aria-label": say("replay_of", { deal }) };
    return button(deal, () => openReplay(deal, scene), props);
  });
  const rows = scene.shown.view.seats.map((seat) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, h("bdi", { class: "name" }, nameOf(seat))),
      deals.map(({ changes }) => h("td", {}, signed(changes[seat.seat]))),
    ),
  );
  const all = table(say("all_deals"), [say("seat"), ...heads], rows);
  return h("div", { class: "history", tabindex: 0 }, all);
}

/** @param {number} change */
function signed(change) {
  return change < 0 ? `−${-change}` : change > 0 ? `+${change}` : "0";
}
