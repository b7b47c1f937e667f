// The frames between two views. A sketch moves the cards that an event names and works nothing
// out, since the server's next view replaces it.

/** @import { Event, View } from "../api/types.js" */

/**
 * @param {View} before
 * @param {Event} event
 */
export function sketch(before, event) {
  const view = structuredClone(before);
  const { table } = view;
  const { type, seat, card } = event;
  if (!table || seat === null) return view;
  const hand = view.you?.seat === seat ? view.you.hand : [];

  if (type === "turn_started") table.turn = seat;
  if (type === "drew" || type === "took") {
    view.seats[seat].hand_count += event.count ?? 0;
    view.stock_count -= event.count ?? 0;
    hand.push(...(event.cards ?? []));
  }
  if (card && (type === "played" || type === "discarded")) {
    view.seats[seat].hand_count--;
    hand.splice(hand.indexOf(card), 1);
  }

  if (table.kind === "tricks") {
    if (card && type === "played") table.trick.push({ seat, card });
    if (card && type === "discarded") table.discards.push({ seat, card });
    if (type === "trick_won") table.trick = [];
    return view;
  }
  table.direction = event.direction ?? table.direction;
  if (event.pile !== undefined) {
    const pile = table.piles[event.pile];
    if (card) Object.assign(pile, { cards: [...pile.cards, card], suit: event.suit ?? null });
    pile.penalty = event.penalty ?? 0;
    pile.dead ||= type === "pile_killed";
  }
  return view;
}
