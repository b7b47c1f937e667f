// What is said and offered when no deal is being played.

/** @import { View } from "../api/types.js" */
/** @import { Scene } from "./scene.js" */
import { closeDialogs } from "../ui/dialogs.js";
import { button, h } from "../ui/dom.js";
import { dropSecondTap } from "../ui/taps.js";
import { language, nameOf, say } from "../words/index.js";

/** @param {View} view */
export function outcome({ status, winners, seats, you }) {
  if (status === "abandoned") return say("abandoned");
  if (status !== "finished") return say("deal_over");
  const names = new Intl.ListFormat(language).format(winners.map((seat) => nameOf(seats[seat])));
  if (winners.length > 1) return say("share_win", { names });
  return winners[0] === you?.seat ? say("you_win") : say("wins", { name: names });
}

/** @param {Scene} scene */
export function nextSteps({ match, shown: { view } }) {
  const { host } = match.access;
  /** @type {(text: string, take: () => Promise<void>) => HTMLElement} */
  const step = (text, take) =>
    button(text, () => (dropSecondTap(), closeDialogs(), take()), { class: "button primary" });

  if (view.status === "playing" || view.status === "waiting") return [];
  if (view.status === "between_deals")
    return host || view.you ? [step(say("next_deal"), () => match.dealNext())] : [];
  return [
    host && view.table && step(say("rematch"), () => match.manage("rematch")),
    h("a", { class: "button", href: "#" }, say("new_match")),
  ];
}
