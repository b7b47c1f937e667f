import type { Event, Move, Seat } from "../api/types.js";
import type { Effect } from "../table/effects.js";
import type { Scene } from "../table/scene.js";
import type { Turn } from "../table/turn.js";
import type { Figures } from "../ui/cards.js";
import type { Child } from "../ui/dom.js";

/** All that differs between families of games. `T` is the family's table. */
export interface Family<T> {
  /** Three cards for the start screen, for a game that has none of its own. */
  emblem: string[];
  figures?: Figures;

  /** What lies between the seats. */
  felt(table: T, scene: Scene): Felt;
  /** A seat's score. The default is its total, in points. */
  standing?(seat: Seat): Child[];
  /** A badge under a seat. */
  notice?(table: T, seat: Seat): Child;
  /** Heads a column of the score sheet, where a deal changes a total by other than its points. */
  changesHead?(): string;

  /** Changes `table` to look as it does after the event. The hands and the stock are seen to. */
  sketch(table: T, event: Event): void;
  /** How the family's events look, by their type. */
  effects: Record<string, Effect<T>>;
  /** The types of event that the log leaves out. */
  routine?: string[];

  /** A tap on the card at this place in the hand. */
  tapCard(table: T, turn: Turn, card: string, place: number): unknown;
  pressKey?(table: T, turn: Turn, key: string): unknown;
  /** Selectors, best first, for where the focus goes after a step of a move. */
  focus: string[];
  /** The types of move that need not wait for the table, or race the bots. */
  anyTime?: string[];

  /** What the player on turn is to do, given the types of the legal moves. */
  task(table: T, may: Set<string>): string;
  /** What a half-made move still needs. It takes the task's place. */
  question?(turn: Turn): string | undefined;
  /** A hint, in words. */
  advice(move: Move): string;
  /** The prompt's buttons, on turn or not. */
  buttons?(turn: Turn): Child[];
}

export interface Felt {
  middle: Child;
  aside: Child[];
  /** How many cards lie side by side in the middle. */
  across: number;
  /** One more class for the felt. */
  mood?: string | false;
}
