// `play SERVER GAME` plays a deal. `echo FILE` decodes each sample and encodes it again.

import { readFileSync } from "node:fs";
import * as api from "./index";

async function play(basePath: string, game: api.GameId) {
  const bot = { kind: "bot", level: "easy" } as const;
  const created = await new api.LobbyApi(new api.Configuration({ basePath })).createMatch({
    newMatch: { game, seats: [{ kind: "player" }, bot, bot, bot], options: { maxDeals: 1 } },
  });
  const accessToken = created.seatTokens[0].token;
  const matches = new api.MatchesApi(new api.Configuration({ basePath, accessToken }));

  let view = created.match;
  const matchId = view.id;
  while (view.status === "playing") {
    const { you, table, version } = view;
    view =
      you && table?.turn === you.seat
        ? await matches.makeMove({ matchId, moveRequest: { move: you.legalMoves[0], version } })
        : await matches.getMatch({ matchId, until: "my_turn", wait: 5 });
  }
  const { totals } = await matches.getRecord({ matchId });
  console.log(`Match ${matchId} is ${view.status}. Totals: [${totals}]. Winners: [${view.winners}].`);
}

function echo(path: string) {
  const byName = api as unknown as Record<string, (value: unknown) => unknown>;
  for (const { model, value } of JSON.parse(readFileSync(path, "utf8"))) {
    console.log(JSON.stringify(byName[`${model}ToJSON`](byName[`${model}FromJSON`](value))));
  }
}

const [command, first, second] = process.argv.slice(2);
if (command === "play") play(first, second as api.GameId);
else echo(first);
