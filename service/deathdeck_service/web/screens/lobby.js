// A match that waits for its players.

/** @import { Scene } from "../table/scene.js" */
import { h, icon, update } from "../ui/dom.js";
import { form, labelled, radios, sharedLink } from "../ui/forms.js";
import { nameOf, say } from "../words/index.js";
import { invitation } from "./join.js";

/**
 * Returns the panel, and a function that brings its list of seats up to date.
 * @param {Scene} scene
 */
export function lobby({ game, match, shown }) {
  const code = match.access.host?.joinCode;
  const status = h("h2", { "aria-live": "polite" });
  const seats = h("ol", { class: "chairs" });
  const hosting = code && [
    h("p", { class: "join-code" }, say("join_code"), h("b", {}, code.replace(/.{4}/, "$& "))),
    sharedLink(say("invite_link"), invitation(code)),
    form(
      say("fill_with_bots"),
      (read) => match.manage("start", { level: read("level") }),
      radios(say("bot_level"), "level", labelled("level", game?.bot_levels ?? []), "medium"),
    ),
  ];

  function draw() {
    const { view } = shown;
    const count = view.seats.filter((seat) => seat.kind === "open").length;
    const chairs = view.seats.map((seat) =>
      h(
        "li",
        { class: seat.kind },
        icon("skull"),
        h("bdi", {}, seat.kind === "open" ? say("open_seat") : nameOf(seat)),
        seat.seat === view.you?.seat && h("span", { class: "tag" }, say("you")),
      ),
    );
    update(status, say("waiting_for", { count }));
    update(seats, chairs);
  }

  return { panel: h("section", { class: "panel narrow lobby" }, status, seats, hosting), draw };
}
