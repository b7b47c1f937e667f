// Plays a match against bots through the generated types: play.js [SERVER [GAME]].

import createClient from "openapi-fetch";
import type { components, paths } from "./deathdeck.js";

type Schemas = components["schemas"];

const [baseUrl = "http://127.0.0.1:8000", game = "death-joker"] = process.argv.slice(2);
const api = createClient<paths>({
  baseUrl,
  headers: { "X-API-Key": process.env.DEATHDECK_API_KEY },
});

function sure<Answer>({ data, error }: { data?: Answer; error?: Schemas["Problem"] }): Answer {
  if (data === undefined) throw new Error(error?.detail);
  return data;
}

/** `kind` tells the compiler which table it is. */
function cardsShowing(table: Schemas["Table"]): string[] {
  return table.kind === "piles"
    ? table.piles.flatMap((pile) => pile.cards.slice(-1))
    : table.trick.map((played) => played.card);
}

const bot = { kind: "bot", level: "easy" } as const;
const created = sure(
  await api.POST("/v1/matches", {
    body: {
      game: game as Schemas["GameId"],
      seats: [{ kind: "player", name: "Ana" }, bot, bot, bot],
      options: { max_deals: 2 },
    },
  }),
);
const headers = { Authorization: `Bearer ${created.seat_tokens[0].token}` };
const path = { match_id: created.match.id };

let view: Schemas["View"] = created.match;
while (view.status === "playing") {
  const { you, table, version } = view;
  const move = you?.legal_moves.find(({ type }) => type !== "lay_down");
  if (move && table) {
    console.log(`${cardsShowing(table).join(" ")}: ${move.type} ${move.card ?? ""}`);
    const request = { headers, params: { path }, body: { move, version } };
    view = sure(await api.POST("/v1/matches/{match_id}/moves", request));
  } else {
    const params = { path, query: { until: "my_turn" } } as const;
    view = sure(await api.GET("/v1/matches/{match_id}", { headers, params }));
  }
}
const totals = view.seats.map((seat) => seat.total).join(", ");
const winners = view.winners.join(", ");
console.log(`Match ${view.id} is ${view.status}. Totals: [${totals}]. Winners: [${winners}].`);
