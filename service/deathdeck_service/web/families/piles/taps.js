// A move takes two taps: a card, and then a pile.

/** @import { PilesTable } from "../../api/types.js" */
/** @import { Turn } from "../../table/turn.js" */

/**
 * @param {PilesTable} table
 * @param {Turn} turn
 * @param {string} card
 * @param {number} place
 */
export function tapCard(table, turn, card, place) {
  const piles = new Set(turn.legal({ card }).map((move) => move.pile ?? 0));
  if (place === turn.picks.place) {
    // A second tap plays a card that has only one pile to go to, and puts any other back.
    return piles.size === 1 ? tapPile(turn, [...piles][0]) : turn.putBack();
  }
  turn.pick({ place: turn.mine ? place : undefined, hint: turn.picks.hint });
  if (!piles.size) return turn.askWhy({ type: "play", card, pile: table.cover ?? table.open[0] });
}

/**
 * @param {Turn} turn
 * @param {number} pile
 */
export function tapPile(turn, pile) {
  const { card } = turn;
  if (turn.busy || !card) return;
  const choices = turn.legal({ card, pile });
  if (choices.length > 1) return turn.pick({ place: turn.picks.place, choices });
  return turn.attempt(choices[0] ?? { type: "play", card, pile });
}

/**
 * @param {PilesTable} table
 * @param {Turn} turn
 * @param {string} key
 */
export function pressKey(table, turn, key) {
  if (Number(key) >= 1 && Number(key) <= table.piles.length) return tapPile(turn, Number(key) - 1);
}
