// A game's rules and tips, as the server words them.

/** @import { Game, Tip } from "../api/types.js" */
/** @import { Figures } from "./cards.js" */
import { say } from "../words/index.js";
import { chips } from "./cards.js";
import { openDialog } from "./dialogs.js";
import { h } from "./dom.js";

/**
 * @param {Game} game
 * @param {string} [citedId] The rule to open them at.
 */
export function openRules(game, citedId) {
  const rules = game.rules.map(({ id, title, text, ruling }) =>
    h(
      "article",
      { class: ["rule", id === citedId && "cited"], tabindex: -1 },
      h("h3", {}, h("span", { class: "tag" }, id), " ", title),
      text && h("p", {}, text),
      ruling && h("p", { class: "muted" }, h("b", {}, say("ruling")), " ", ruling),
    ),
  );
  openDialog(say("rules_of", { game: game.name }), rules);
  const cited = rules.find((rule) => rule.matches(".cited"));
  cited?.focus();
  cited?.scrollIntoView({ block: "center" });
}

/**
 * @param {Tip} tip
 * @param {string} card
 */
export function explains({ cards }, card) {
  return cards.includes(card) || cards.includes(card[0]);
}

/**
 * @param {Tip} tip
 * @param {Figures} [figures]
 */
export function tipLine({ cards, text }, figures) {
  return h("p", { class: "tip" }, cards.length > 0 && [chips(cards, figures), " "], text);
}
