// Games in which players take tricks, such as Life after Death.

/** @import { TricksTable } from "../../api/types.js" */
/** @import { Stage } from "../../table/effects.js" */
/** @import { Family } from "../family.js" */
import { announce, dealCards, headline, playCard } from "../../table/effects.js";
import { face, shortName } from "../../ui/cards.js";
import { h } from "../../ui/dom.js";
import { fly, spot, wait } from "../../ui/motion.js";
import { label, say } from "../../words/index.js";
import { FIGURES, felt } from "./middle.js";

/** @type {Family<TricksTable>} */
export const tricks = {
  emblem: ["JS", "AC", "QH"],
  figures: FIGURES,
  felt,

  standing: ({ total, trick_points: points }) => [
    h("b", {}, say("marks", { count: total })),
    " ",
    h("span", {}, say("points", { count: points ?? 0 })),
  ],
  changesHead: () => say("marks_head"),

  sketch(table, { type, seat, card }) {
    if (type === "trick_won") table.trick = [];
    if (!card || seat === null) return;
    if (type === "played") table.trick.push({ seat, card });
    if (type === "discarded") table.discards.push({ seat, card });
  },

  effects: {
    played: (stage) => playCard(stage, `#played-${stage.event.seat} .card`),
    drew: dealCards,
    judgement_day: headline,
    trick_won: gatherTrick,
  },
  routine: ["drew"],

  tapCard: (_, turn, card) => turn.attempt(turn.legal({ card })[0] ?? { type: "play", card }),
  focus: ["#hand .lit"],
  task: (_, may) => say(may.has("discard") ? "ask_discard" : "ask_card"),
  advice: ({ type, card }) => label("hint", type, { card: card ? shortName(card) : "" }),
};

/** @param {Stage<TricksTable>} stage */
async function gatherTrick({ event, table, beat, apply }) {
  await announce(event, beat * 2.5);
  for (const { seat, card } of table.trick)
    fly(face(card, FIGURES), spot(`#played-${seat} .card`), `#seat-${event.seat} .card`, beat / 2);
  apply();
  await wait(beat / 2);
}
