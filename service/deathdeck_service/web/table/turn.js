// Turns taps into moves. It knows no rule: each tap narrows the server's `legal_moves` until one
// is left, and when none is left it asks the server why.

/** @import { Match } from "../api/match.js" */
/** @import { Move, MoveVerdict } from "../api/types.js" */
/** @import { Playback } from "./playback.js" */
import { Refusal, isRefusal } from "../api/http.js";
import { dropSecondTap } from "../ui/taps.js";

/**
 * @typedef {object} Picks What the player has done since the match last changed.
 * @property {number} version
 * @property {number} [place] The picked card's place in the hand, which can hold copies of it.
 * @property {Move[]} [choices] Moves with the picked card and pile, such as an Eight's four.
 * @property {Move | "thinking"} [hint]
 * @property {MoveVerdict} [refusal]
 * @property {boolean} [sent]
 */

export class Turn {
  /** @type {Picks} */
  #picks = { version: 0 };
  #match;
  #shown;
  #draw;

  /**
   * @param {Match} match
   * @param {Playback} shown
   * @param {() => void} draw
   */
  constructor(match, shown, draw) {
    this.#match = match;
    this.#shown = shown;
    this.#draw = draw;
  }

  /** @returns {Picks} */
  get picks() {
    const { version } = this.#shown.view;
    if (this.#picks.version !== version) this.#picks = { version };
    return this.#picks;
  }

  /** Whether the table on show is about to change. */
  get busy() {
    return Boolean(this.picks.sent) || !this.#shown.settled;
  }

  get mine() {
    const { status, table, you } = this.#shown.view;
    return this.#shown.settled && status === "playing" && table?.turn === you?.seat;
  }

  /** The picked card. */
  get card() {
    return this.#shown.view.you?.hand[this.picks.place ?? -1];
  }

  /**
   * The legal moves that have these fields.
   * @param {Partial<Move>} fields
   */
  legal(fields) {
    const moves = this.#shown.view.you?.legal_moves ?? [];
    const wanted = /** @type {[keyof Move, unknown][]} */ (Object.entries(fields));
    return moves.filter((move) => wanted.every(([name, value]) => move[name] === value));
  }

  /** @param {number} place */
  pickCard(place) {
    const { table, you } = this.#shown.view;
    if (this.busy || !table || !you) return;
    const card = you.hand[place];
    const moves = this.legal({ card });
    if (table.kind === "tricks") return this.attempt(moves[0] ?? { type: "play", card });

    const piles = new Set(moves.map((move) => move.pile ?? 0));
    if (place === this.picks.place) {
      // A second tap plays a card that has only one pile to go to, and puts any other back.
      return piles.size === 1 ? this.pickPile([...piles][0]) : this.putBack();
    }
    this.#set({ place: this.mine ? place : undefined, hint: this.picks.hint });
    if (!moves.length)
      return this.#askWhy({ type: "play", card, pile: table.cover ?? table.open[0] });
  }

  /** @param {number} pile */
  pickPile(pile) {
    const { card } = this;
    if (this.busy || !card) return;
    const choices = this.legal({ card, pile });
    if (choices.length > 1) return this.#set({ place: this.picks.place, choices });
    return this.attempt(choices[0] ?? { type: "play", card, pile });
  }

  putBack() {
    if (!this.busy) this.#set({});
  }

  /**
   * Makes a move if it is legal, and shows why not if it is not.
   * @param {Move} move
   */
  async attempt(move) {
    // Laying down is allowed at any moment, so it need not wait for the table or race the bots.
    const anyTime = move.type === "lay_down";
    if (this.busy && !anyTime) return;
    if (!this.legal(move).length) return this.#askWhy(move);
    dropSecondTap();
    const picks = this.#set({ place: this.picks.place, sent: true });
    try {
      await this.#match.move(move, anyTime ? undefined : picks.version);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#set({ refusal: { detail: error.message, rule: error.problem.rule ?? null } });
    }
  }

  async askHint() {
    if (this.busy || this.picks.hint === "thinking") return;
    dropSecondTap(); // the button that follows the hint takes this one's place
    this.#set({ hint: "thinking" });
    const waiting = () => this.picks.hint === "thinking";
    try {
      const { move, version } = await this.#match.hint();
      if (!move || !waiting() || version !== this.picks.version) return;
      const place = this.#shown.view.you?.hand.indexOf(move.card ?? "");
      this.#set({ hint: move, place: place === -1 ? undefined : place });
    } catch (error) {
      if (waiting()) this.#set({});
      if (!isRefusal(error, "illegal_move", "wrong_status")) throw error;
    }
  }

  /** @param {Move} move */
  async #askWhy(move) {
    const picks = this.picks;
    const refusal = await this.#match.validate(move);
    if (refusal.detail && picks === this.picks) this.#set({ place: picks.place, refusal });
  }

  /** @param {Omit<Picks, "version">} picks */
  #set(picks) {
    this.#picks = { ...picks, version: this.#shown.view.version };
    this.#draw();
    return this.#picks;
  }
}
