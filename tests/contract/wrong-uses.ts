// Compiled beside the example. Were the generated types loose, these lines would pass, and so fail.

import createClient from "openapi-fetch";
import type { components, paths } from "./deathdeck.js";

export function wrongUses(view: components["schemas"]["View"], api = createClient<paths>()) {
  // @ts-expect-error A spectator has no hand.
  view.you.hand;
  // @ts-expect-error Only one kind of table has piles.
  view.table?.piles.length;
  // @ts-expect-error There is no such game.
  api.POST("/v1/matches", { body: { game: "poker", seats: [] } });
  // @ts-expect-error The match's id is missing.
  api.GET("/v1/matches/{match_id}/scores", {});
}
