// The one place that knows which families of games there are.

/** @import { Table } from "../api/types.js" */
/** @import { Family } from "./family.js" */
import { piles } from "./piles/index.js";
import { tricks } from "./tricks/index.js";

/** @type {Record<string, unknown>} */
const FAMILIES = { piles, tricks };

/** @type {Family<Table>} For a match that has no table yet, or one of a kind that is not listed. */
const BARE = {
  emblem: [],
  felt: () => ({ middle: null, aside: [], across: 3 }),
  sketch() {},
  effects: {},
  still: () => [],
  tries: () => [],
  focus: [],
  task: () => "",
  question: () => "",
  buttons: () => [],
  describe: () => "",
  howToTap: () => "",
  keys: () => "",
};

/**
 * The cast narrows `Table` to the family's own type: give a family only tables of its kind.
 * @param {string} [kind] A table's `kind`, or a game's `table_kind`.
 */
export function familyOf(kind = "") {
  return /** @type {Family<Table>} */ (FAMILIES[kind] ?? BARE);
}
