// The deal so far, in the server's sentences. Screen readers hear each new line.

/** @import { Event } from "../api/types.js" */
/** @import { Scene } from "./scene.js" */
import { chip } from "../ui/cards.js";
import { h } from "../ui/dom.js";
import { say } from "../words/index.js";

/** These go without saying. */
const ROUTINE = ["match_created", "dealt", "turn_started", "hand_received"];

export class Log {
  element = h("div", { class: "log", role: "log", tabindex: 0, "aria-label": say("log") });
  #scene;
  /** @type {Event[]} */
  #events = [];
  #written = 0;

  /** @param {Scene} scene */
  constructor(scene) {
    this.#scene = scene;
  }

  draw() {
    const { element } = this;
    const { events } = this.#scene.shown;
    if (events !== this.#events) {
      [this.#events, this.#written] = [events, 0];
      element.replaceChildren();
    }
    if (this.#written === events.length) return;
    const following = element.scrollHeight - element.scrollTop - element.clientHeight < 40;
    element.append(...events.slice(this.#written).flatMap((event) => this.#line(event)));
    this.#written = events.length;
    if (following) element.scrollTop = element.scrollHeight;
  }

  /** @param {Event} event */
  #line({ type, seat, text, cards }) {
    const { view, family } = this.#scene.shown;
    if (ROUTINE.includes(type) || family.routine?.includes(type)) return [];
    const chips =
      cards &&
      h(
        "span",
        { class: "chips" },
        cards.map((card) => chip(card, family.figures)),
      );
    return h("p", { class: [type, seat === view.you?.seat && "own"] }, text, " ", chips);
  }
}
