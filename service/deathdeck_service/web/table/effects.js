// How each event looks: cards that fly, a word beside a seat, a headline across the table.

/** @import { Event, View } from "../api/types.js" */
import { back, face } from "../ui/cards.js";
import { flash, fly, spot, wait } from "../ui/motion.js";
import { label } from "../words/index.js";

const HEADLINES = ["judgement_day", "pile_killed", "reversed", "hands_passed", "stock_refilled"];
const ENDINGS = ["went_out", "laid_down"];
const REMARKS = ["skipped", "knocked", "passed", "timed_out"];
const MOST_FLYING = 6;

/**
 * Shows an event, and waits until people have had time to see it.
 * @param {Event} event
 * @param {View} view The table before it.
 * @param {number} beat In milliseconds.
 * @param {() => void} apply Redraws the table as it is after it.
 */
export async function animate(event, view, beat, apply) {
  const { type, card, pile, count = 0 } = event;
  const kind = view.table?.kind;
  const own = event.seat === view.you?.seat;
  const seat = `#seat-${event.seat}`;
  const flight = beat / 2;

  if (type === "trick_won") {
    await headline(event, beat * 2.5);
    for (const played of view.table?.kind === "tricks" ? view.table.trick : []) {
      const from = spot(`#played-${played.seat} .card`);
      fly(face(played.card, kind), from, `${seat} .card`, flight);
    }
    apply();
    return wait(flight);
  }

  const from = (own && spot(`#hand [data-card="${card}"]`)) || spot(`${seat} .card`);
  apply();
  if (card && type === "played") {
    const to = pile === undefined ? `#played-${event.seat} .card` : `#pile-${pile} .top`;
    fly(face(card, kind), from, to, flight, { becomes: true });
  } else if (["dealt", "drew", "took"].includes(type)) {
    for (let n = 0; n < Math.min(count, MOST_FLYING); n++)
      fly(back(), spot("#stock .card"), `${seat} .card`, flight, { delay: (n * flight) / 5 });
    if (type === "dealt" || kind === "tricks") return;
    flash("remark", `+${count}`, seat, beat * 2);
  } else if (REMARKS.includes(type)) {
    flash("remark", label("remark", type), seat, beat * 2);
  } else if (HEADLINES.includes(type) || ENDINGS.includes(type)) {
    return headline(event, beat * 2);
  } else {
    return;
  }
  // Nobody needs time to see their own move.
  if (!own) await wait(flight);
}

/**
 * @param {Event} event
 * @param {number} ms
 */
function headline({ type, text }, ms) {
  flash(`headline ${type}`, text, "#middle", ms);
  return wait(ms);
}
