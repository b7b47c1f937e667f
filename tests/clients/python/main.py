"""`play SERVER GAME` plays a deal. `echo FILE` decodes each sample and encodes it again."""

import json
import sys
from pathlib import Path

import openapi_client as api


def play(server, game):
    client = api.ApiClient(api.Configuration(server))
    seats = [api.PlannedSeat(kind="player"), *[api.PlannedSeat(kind="bot", level="easy")] * 3]
    order = api.NewMatch(game=game, seats=seats, options=api.Options(max_deals=1))
    created = api.LobbyApi(client).create_match(order)
    client.configuration.access_token = created.seat_tokens[0].token

    matches, view = api.MatchesApi(client), created.match
    while view.status == api.MatchStatus.PLAYING:
        if view.you and view.table.turn == view.you.seat:
            request = api.MoveRequest(move=view.you.legal_moves[0], version=view.version)
            view = matches.make_move(view.id, request)
        else:
            view = matches.get_match(view.id, until="my_turn", wait=5)
    totals = matches.get_record(view.id).totals
    print(f"Match {view.id} is {view.status.value}. Totals: {totals}. Winners: {view.winners}.")


def echo(path):
    for sample in json.loads(Path(path).read_bytes()):
        model = getattr(api, sample["model"]).from_dict(sample["value"])
        print(json.dumps(api.ApiClient().sanitize_for_serialization(model)))


if __name__ == "__main__":
    {"play": play, "echo": echo}[sys.argv[1]](*sys.argv[2:])
