// Leads the keyboard's focus through a move. Between moves it rests on the hand as a whole, where
// no key plays a card, and nothing but the player's own keys moves it from where they put it.

/** @import { Scene } from "./scene.js" */
/** @import { Picks } from "./turn.js" */
import { isTyping } from "./keys.js";

const RESTING_PLACES = ["#hand", ".prompt"];

export class Focus {
  #table;
  #scene;
  /** @type {Picks} */
  #picks = { version: 0 };

  /**
   * @param {HTMLElement} table
   * @param {Scene} scene
   */
  constructor(table, scene) {
    this.#table = table;
    this.#scene = scene;
  }

  /** @param {() => void} redraw */
  keep(redraw) {
    const [id, earlier] = [document.activeElement?.id, this.#picks];
    redraw();
    this.#picks = this.#scene.turn.picks;
    if (document.querySelector("dialog[open]")) return;
    const here = document.activeElement;
    const stranded = here === document.body || here?.matches(":disabled, dialog *");
    const led = isTyping() && (stranded || this.#table.contains(here));
    const wanted = [
      ...(led && this.#picks !== earlier ? this.#afterStep(earlier) : []),
      ...(stranded ? [id && `#${id}`, ...RESTING_PLACES] : []),
    ];
    const next = wanted.map((selector) => selector && this.#table.querySelector(selector));
    const target = next.find((element) => element instanceof HTMLElement);
    target?.focus({ preventScroll: !isTyping() });
  }

  /**
   * Selectors, best first.
   * @param {Picks} earlier
   */
  #afterStep(earlier) {
    const { turn, shown } = this.#scene;
    const { sent, hint, refusals, version } = this.#picks;
    if (sent) return RESTING_PLACES;
    if (hint || refusals || version !== earlier.version) return [];
    if (turn.card) return turn.legal({ card: turn.card }).length ? shown.family.focus : [];
    return earlier.place === undefined ? [] : [`#hand > :nth-child(${earlier.place + 1})`];
  }
}
