// `play SERVER GAME` plays a deal. `echo FILE` decodes each sample and encodes it again.

import { readFileSync } from "node:fs";
import * as api from "./index";

async function play(basePath: string, game: api.GameId) {
  const players = new api.PlayersApi(new api.Configuration({ basePath }));
  const grant = await players.createPlayer({ playerRequest: { name: "TypeScript" } });
  const me = new api.Configuration({ basePath, accessToken: grant.playerToken });
  await new api.SeeksApi(me).createSeek({
    seekRequest: { game, options: { maxDeals: 1 }, botsAfterSeconds: 0, botLevel: "easy" },
  });
  const matchId = (await new api.MeApi(me).listMyMatches()).matches[0].id;
  const matches = new api.MatchesApi(me);

  let view = await matches.getMatch({ matchId });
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
