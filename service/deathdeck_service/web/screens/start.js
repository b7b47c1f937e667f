// The first screen. The games, their seats, levels and options all come from GET /v1/games.

/** @import { Server } from "../api/server.js" */
/** @import { Game, GameOption } from "../api/types.js" */
/** @import { Choices } from "../ui/forms.js" */
import { familyOf } from "../families/index.js";
import { addressOf, keepPlace, recall, remember } from "../memory.js";
import { PACES } from "../table/playback.js";
import { face } from "../ui/cards.js";
import { openRules } from "../ui/dialogs.js";
import { button, h } from "../ui/dom.js";
import { field, form, labelled, nameField, radios, select } from "../ui/forms.js";
import { hasLabel, label, language, say } from "../words/index.js";
import { showPage } from "./frame.js";
import { codePanel } from "./join.js";

/** @type {Record<string, string[]>} */
const EMBLEMS = {
  "death-joker": ["2H", "4S", "XX"],
  "triple-death": ["AS", "KC", "3D"],
  "life-after-death": ["JS", "7D", "QH"],
};

/**
 * @param {Server} server
 * @param {AbortSignal} signal
 */
export function showStart(server, signal) {
  const setup = server.games.length ? setupForm(server, signal) : h("p", {}, say("no_key"));
  showPage(h("section", { class: "panel setup" }, setup), codePanel(), recentPanel(server));
}

/**
 * @param {Server} server
 * @param {AbortSignal} signal
 */
function setupForm(server, signal) {
  let game = server.games[0];
  const basics = h("div", { class: "fields" });
  const options = h("div", { class: "fields" });
  const fitToGame = () => {
    basics.replaceChildren(...gameFields(game));
    options.replaceChildren(...usualOptions(game).map(optionField));
  };
  /** @type {Choices} */
  const tiles = server.games.map((game) => [game.id, tile(game)]);
  const games = radios(say("choose_game"), "game", tiles, game.id);
  games.onchange = () => {
    game = server.game(games.querySelector(":checked")?.getAttribute("value") ?? "") ?? game;
    fitToGame();
  };
  fitToGame();

  /** @param {(name: string) => string} read */
  async function start(read) {
    remember("pace", read("pace"));
    const created = await server.create(order(game, read), signal);
    const { host_token: token, watch_token: watchToken, join_code: joinCode } = created;
    const own = created.seat_tokens.at(0) ?? { seat: null, token: watchToken };
    const host = { token, watchToken, joinCode };
    location.assign(keepPlace({ id: created.match.id, game: game.id, ...own, host }));
  }

  return form(
    say("start"),
    start,
    games,
    h(
      "div",
      { class: "fields" },
      radios(say("company"), "company", labelled("company", ["bots", "friends", "watch"]), "bots"),
      radios(say("bot_level"), "level", labelled("level", game.bot_levels), "medium"),
    ),
    h("div", { class: "fields" }, nameField(), basics),
    h("details", {}, h("summary", {}, say("more_options")), tempoFields(), options),
  );
}

/**
 * The body of POST /v1/matches.
 * @param {Game} game
 * @param {(name: string) => string} read
 */
function order(game, read) {
  const seats = Array.from({ length: Number(read("seats")) }, (_, seat) => {
    if (seat === 0 && read("company") !== "watch")
      return { kind: "player", name: read("name") || null };
    if (read("company") === "friends") return { kind: "open" };
    return { kind: "bot", level: read("level"), name: say("bot_names").split(" ")[seat] };
  });
  const options = usualOptions(game)
    .filter(({ name }) => read(name))
    .map(({ name, choices }) => [name, choices.length ? read(name) : Number(read(name))]);
  return {
    game: game.id,
    seats,
    options: Object.fromEntries(options),
    auto_deal: false, // so that there is time to read the score sheet
    bot_pause_seconds: PACES[read("pace")],
    turn_seconds: Number(read("clock")) || null,
  };
}

/** @param {Game} game */
function tile(game) {
  const { emblem, figures } = familyOf(game.table_kind);
  const cards = (EMBLEMS[game.id] ?? emblem).map((card) => face(card, figures));
  return [
    h("span", { class: "fan", "aria-hidden": "true" }, cards),
    h("strong", {}, game.name),
    h("span", { class: "muted" }, hasLabel("about", game.id) && label("about", game.id)),
  ];
}

/** @param {Game} game */
function gameFields(game) {
  /** @type {Choices} */
  const counts = [];
  for (let count = game.min_seats; count <= game.max_seats; count++)
    counts.push([String(count), say("players", { count })]);
  return [
    field(say("seats"), select("seats", counts, "4")),
    button(say("rules"), () => openRules(game)),
  ];
}

function tempoFields() {
  /** @type {Choices} */
  const clocks = [15, 30, 60, 120].map((count) => [String(count), say("seconds", { count })]);
  return h(
    "div",
    { class: "fields" },
    field(say("pace"), select("pace", labelled("pace", Object.keys(PACES)), recall("pace"))),
    field(say("clock"), select("clock", [["", say("no_clock")], ...clocks])),
  );
}

/** @param {Game} game */
const usualOptions = (game) => game.options.filter((option) => !option.house_rule);

/** @param {GameOption} option */
function optionField(option) {
  const { name, choices, minimum: min, maximum: max } = option;
  const control = choices.length
    ? select(name, labelled(name, choices), option.default_choice)
    : h("input", { type: "number", name, min, max, placeholder: option.default ?? say("auto") });
  return field(label("option", name), control);
}

/** @param {Server} server */
function recentPanel(server) {
  const when = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });
  const links = recall("places").map((place) =>
    h(
      "li",
      {},
      h("a", { href: addressOf(place) }, server.game(place.game)?.name ?? place.game),
      h("span", { class: "muted" }, when.format(place.at)),
    ),
  );
  const list = h("ul", { class: "recent" }, links);
  return links.length > 0 && h("section", { class: "panel" }, h("h2", {}, say("recent")), list);
}
