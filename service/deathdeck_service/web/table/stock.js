// The stock, for a family to lay on the felt.

import { back } from "../ui/cards.js";
import { button, h } from "../ui/dom.js";
import { say } from "../words/index.js";

/**
 * @param {number} count
 * @param {{ tap: () => unknown, lit: boolean } | null} [control] Makes it a button.
 */
export function stock(count, control) {
  const cards = [count ? back() : h("span", { class: "card gap" }), h("b", {}, count)];
  const props = { id: "stock", "aria-label": say("stock", { count }) };
  if (!control) return h("div", { ...props, role: "img" }, cards);
  return button(cards, control.tap, { ...props, class: [control.lit && "lit"] });
}
