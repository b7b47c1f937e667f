"""`play SERVER GAME` plays a rated deal. `echo FILE` decodes each sample and encodes it again."""

import json
import sys
from pathlib import Path

import openapi_client as api


def play(server, game):
    client = api.ApiClient(api.Configuration(server))
    grant = api.PlayersApi(client).create_player(api.PlayerRequest(name="Python"))
    client.configuration.access_token = grant.player_token
    bots = {"bots_after_seconds": 0, "bot_level": "easy"}
    wanted = api.SeekRequest(game=game, options=api.Options(max_deals=1), **bots)
    seek = api.SeeksApi(client).create_seek(wanted)

    matches = api.MatchesApi(client)
    view = matches.get_match(seek.match_id)
    while view.status == api.MatchStatus.PLAYING:
        if view.you and view.table.turn == view.you.seat:
            request = api.MoveRequest(move=view.you.legal_moves[0], version=view.version)
            view = matches.make_move(view.id, request)
        else:
            view = matches.get_match(view.id, until="my_turn", wait=5)
    me, cursor = api.MeApi(client), "0"
    while not me.get_me().ratings:
        cursor = me.get_my_events(after=cursor, wait=5).cursor
    assert [match.id for match in me.list_my_matches(your_turn=False).matches] == [view.id]
    totals = matches.get_record(view.id).totals
    print(f"Match {view.id} is {view.status.value}. Totals: {totals}. Winners: {view.winners}.")


def echo(path):
    for sample in json.loads(Path(path).read_bytes()):
        model = getattr(api, sample["model"]).from_dict(sample["value"])
        print(json.dumps(api.ApiClient().sanitize_for_serialization(model)))


if __name__ == "__main__":
    {"play": play, "echo": echo}[sys.argv[1]](*sys.argv[2:])
