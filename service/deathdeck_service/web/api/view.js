// What several screens ask of a view.

/** @import { View } from "./types.js" */

/** The statuses of a match that has not ended. */
export const LIVE = ["waiting", "playing", "between_deals"];

/** @param {View} view */
export function isOwnTurn({ status, table, you }) {
  return status === "playing" && table?.turn === you?.seat;
}

/** @param {View} view */
export function othersAreBots({ seats, you }) {
  return seats.every(({ seat, kind }) => kind === "bot" || seat === you?.seat);
}
