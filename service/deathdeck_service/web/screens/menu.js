// What is seldom needed during a match.

/** @import { Scene } from "../table/scene.js" */
import { forgetPlace } from "../memory.js";
import { confirmStep, openDialog } from "../ui/dialogs.js";
import { button, h } from "../ui/dom.js";
import { field, sharedLink } from "../ui/forms.js";
import { nameOf, say } from "../words/index.js";
import { languagePicker } from "./frame.js";

/** @param {Scene} scene */
export function openMenu({ match, shown: { view } }) {
  const { id, host } = match.access;
  const { you } = view;
  /** @type {(step: string, consequence: string, take: () => unknown) => HTMLElement} */
  const risky = (step, consequence, take) =>
    button(step, () => confirmStep(step, consequence, take));

  const steps = [];
  if (host) {
    for (const seat of view.seats) {
      if (seat.kind !== "player" || seat.seat === you?.seat) continue;
      const handOver = () => match.manage(`seats/${seat.seat}/bot`);
      steps.push(risky(say("replace", { name: nameOf(seat) }), say("replace_means"), handOver));
    }
    steps.push(risky(say("abandon"), say("abandon_means"), () => match.manage("abandon")));
  } else if (you) {
    const leave = async () => {
      await match.leave();
      forgetPlace({ id, seat: you.seat });
      location.replace("#");
    };
    steps.push(risky(say("leave"), say("leave_means"), leave));
  }
  const over = view.status === "finished" || view.status === "abandoned";
  openDialog(
    say("menu"),
    field(say("language"), languagePicker()),
    host && sharedLink(say("watch_link"), `#match=${id}&token=${host.watchToken}`),
    you && h("p", { class: "muted" }, say("keys")),
    !over && h("div", { class: "buttons" }, steps),
  );
}
