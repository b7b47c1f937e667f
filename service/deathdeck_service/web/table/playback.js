// Shows changes one event at a time, at a pace that people can follow.

/** @import { Change } from "../api/stream.js" */
/** @import { Event, View } from "../api/types.js" */
import { familyOf } from "../families/index.js";
import { recall } from "../memory.js";
import { animate } from "./effects.js";
import { sketch } from "./sketch.js";

/** @type {Record<string, number>} Seconds in a beat, which is also the pause of the bots. */
export const PACES = { slow: 1.3, normal: 0.7, fast: 0.3, instant: 0 };
/** Further behind than this, as after a sleep, the table jumps ahead. */
const MOST_EVENTS_BEHIND = 40;

export class Playback {
  /** @type {Change[]} */
  #queue = [];
  #behind = 0;
  /** @type {number | null} By this device's clock, which need not agree with the server's. */
  #deadline = null;
  #draw;
  #signal;

  /**
   * @param {View} view
   * @param {Event[]} events Those of the deal so far.
   * @param {() => void} draw
   * @param {AbortSignal} signal
   */
  constructor(view, events, draw, signal) {
    this.view = view;
    this.events = events;
    this.#draw = draw;
    this.#signal = signal;
    this.#setClock(view);
  }

  get family() {
    return familyOf(this.view.table?.kind);
  }

  /** Whether all that is known has been shown. */
  get settled() {
    return this.#queue.length === 0;
  }

  get secondsLeft() {
    if (this.#deadline === null || !this.settled) return null;
    return Math.max(0, Math.ceil((this.#deadline - Date.now()) / 1000));
  }

  /** @param {Change} change */
  add(change) {
    this.#setClock(change.view);
    this.#behind += change.events.length;
    if (this.#queue.push(change) === 1) this.#run();
  }

  async #run() {
    while (this.#queue.length) {
      await this.#show(this.#queue[0]);
      this.#queue.shift();
      this.#draw();
    }
  }

  /** @param {Change} change */
  async #show({ events, view }) {
    for (const event of events) {
      // A deal is not worth sketching: cut to the view that has it.
      if (event.type === "deal_started") [this.view, this.events] = [view, []];
      const apply = () => {
        if (this.view !== view) this.view = sketch(this.view, event, this.family);
        this.events.push(event);
      };
      const beat = this.#beat();
      if (beat) await animate(event, this, beat, () => (apply(), this.#draw()));
      else apply();
      this.#behind--;
    }
    this.view = view;
  }

  /** In milliseconds. */
  #beat() {
    if (document.hidden || this.#signal.aborted || this.#behind > MOST_EVENTS_BEHIND) return 0;
    const hurry = this.#queue.length > 2 ? 2 : 1;
    return (1000 * (PACES[recall("pace")] ?? PACES["normal"])) / hurry;
  }

  /** @param {View} view */
  #setClock({ seconds_left: seconds }) {
    this.#deadline = seconds === null ? null : Date.now() + seconds * 1000;
  }
}
