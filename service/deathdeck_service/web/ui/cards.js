// Draws cards, from the symbols in index.html. A card is 100 by 140.

import { label, say } from "../words/index.js";
import { byId, h, icon, svg } from "./dom.js";

/** @typedef {Record<string, string>} Figures The cards that have a picture and name of their own. */

/** @type {Record<string, string>} */
const SIGNS = { C: "♣", D: "♦", H: "♥", S: "♠" };
/** @type {Record<string, string>} */
const COURT = { J: "jack", Q: "queen", K: "king", X: "joker" };
/** @type {Record<string, number[]>} How far down the pips lie that come in pairs. */
const PAIRED_PIPS = {
  4: [34, 106],
  5: [34, 106],
  6: [34, 70, 106],
  7: [34, 70, 106],
  8: [34, 70, 106],
  9: [31, 57, 83, 109],
  T: [31, 57, 83, 109],
};
/** @type {Record<string, number[]>} The same, down the middle. */
const LONE_PIPS = {
  2: [34, 106],
  3: [34, 70, 106],
  5: [70],
  7: [52],
  8: [52, 88],
  9: [70],
  T: [44, 96],
};

/**
 * A card, face up. Large ones show pips and small ones a big index: cards.css chooses.
 * Each face is drawn once, on first use, so that redrawing a hand of 40 is cheap.
 * @param {string} card
 * @param {Figures} [figures]
 */
export function face(card, figures) {
  const [rank, suit] = card;
  const figure = figures?.[card] ?? COURT[rank];
  const id = `${card}-${figure ?? "pips"}`;
  if (!document.getElementById(`large-${id}`)) {
    byId("art").append(
      svg("g", { id: `large-${id}` }, largeFace(card, figure)),
      svg("g", { id: `small-${id}` }, smallFace(card, figure)),
    );
  }
  const faces = ["large", "small"].map((size) =>
    svg("use", { class: size, href: `#${size}-${id}` }),
  );
  const props = { role: "img", "aria-label": cardName(card, figures) };
  return h(
    "span",
    { class: ["card", `suit-${suit}`, figure], ...props },
    svg("svg", { viewBox: "0 0 100 140", "aria-hidden": "true" }, faces),
    figures?.[card] && h("span", { class: "worth" }, label("worth", figure)),
  );
}

export function back() {
  return h("span", { class: "card back" }, icon("skull"));
}

/**
 * A card, or a rank alone, as a word-sized token for lists.
 * @param {string} card
 * @param {Figures} [figures]
 */
export function chip(card, figures) {
  const [rank, suit = "C"] = card;
  const own = figures?.[card];
  const name = card === rank ? label("rank", rank) : cardName(card, figures);
  return h(
    "span",
    { class: ["chip", `suit-${suit}`, own], role: "img", "aria-label": name },
    own ? label("worth", own) : rank !== "X" && shortRank(rank),
    card !== rank && icon(`suit-${suit}`),
  );
}

/**
 * @param {string[]} cards
 * @param {Figures} [figures]
 */
export function chips(cards, figures) {
  const all = cards.map((card) => chip(card, figures));
  return h("span", { class: "chips" }, all);
}

/**
 * "seven of hearts"
 * @param {string} card
 * @param {Figures} [figures]
 */
export function cardName(card, figures) {
  if (figures?.[card]) return label("worth", figures[card]);
  if (card === "XX") return label("figure", "joker");
  return say("card_name", { rank: label("rank", card[0]), suit: label("of_suit", card[1]) });
}

/**
 * "7♥"
 * @param {string} card
 * @param {Figures} [figures]
 */
export function shortName(card, figures) {
  const own = card === "XX" ? "joker" : figures?.[card];
  return own ? label("figure", own) : shortRank(card[0]) + SIGNS[card[1]];
}

/** @param {string} rank */
function shortRank(rank) {
  return rank.replace("T", "10");
}

/**
 * @param {string} card
 * @param {string} [figure]
 */
function largeFace(card, figure) {
  const turned = svg("g", { transform: "rotate(180 50 70)" }, index(card));
  return [index(card), turned, figure ? portrait(figure) : pips(card[0], card[1])].flat();
}

/**
 * @param {string} card
 * @param {string} [figure]
 */
function smallFace(card, figure) {
  const emblem = figure ? place(figure, 68, 98, 64) : place(`suit-${card[1]}`, 68, 106, 50);
  return [svg("g", { transform: "scale(1.55)" }, index(card, 18)), emblem];
}

/**
 * @param {string} card
 * @param {number} suitSize Small beside pips, or it would be counted as one.
 */
function index([rank, suit], suitSize = 13) {
  if (rank === "X") return [place("suit-X", 15, 17, 22), place("suit-X", 15, 37, 14)];
  return [
    place(`rank-${rank}`, 15, 16, 22),
    place(`suit-${suit}`, 15, 29 + suitSize / 2, suitSize),
  ];
}

/**
 * @param {string} rank
 * @param {string} suit
 */
function pips(rank, suit) {
  if (rank === "A") return place(`suit-${suit}`, 50, 70, 50);
  const [pairs, singles] = [PAIRED_PIPS[rank] ?? [], LONE_PIPS[rank] ?? []];
  /** @type {(x: number, y: number) => SVGElement} */
  const pip = (x, y) => place(`suit-${suit}`, x, y, 18, y > 70);
  return [...pairs.flatMap((y) => [pip(36, y), pip(64, y)]), ...singles.map((y) => pip(50, y))];
}

/** @param {string} figure */
function portrait(figure) {
  return [
    svg("ellipse", { cx: 50, cy: 70, rx: 29, ry: 42, opacity: 0.1 }),
    place(figure, 50, 69, 66),
  ];
}

/**
 * A symbol, by its centre.
 * @param {string} symbol
 * @param {number} x
 * @param {number} y
 * @param {number} size
 */
function place(symbol, x, y, size, upsideDown = false) {
  const box = { x: x - size / 2, y: y - size / 2, width: size, height: size };
  const transform = upsideDown && `rotate(180 ${x} ${y})`;
  return svg("use", { href: `#${symbol}`, ...box, transform });
}
