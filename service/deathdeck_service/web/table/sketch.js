// The frames between two views. A sketch moves the cards that an event names and works nothing
// out, since the server's next view replaces it.

/** @import { Event, Table, View } from "../api/types.js" */
/** @import { Family } from "../families/family.js" */

/**
 * @param {View} before
 * @param {Event} event
 * @param {Family<Table>} family
 */
export function sketch(before, event, family) {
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

  family.sketch(table, event);
  return view;
}
