"""Plays a match against bots through the generated client: play.py [SERVER [GAME]]."""

import os
import sys
from typing import TypeVar

from deathdeck_client import AuthenticatedClient
from deathdeck_client.api.lobby import create_match
from deathdeck_client.api.matches import get_match, make_move
from deathdeck_client.models import (
    GameId,
    GetMatchUntil,
    Level,
    MatchStatus,
    MoveRequest,
    MoveType,
    NewMatch,
    NewSeat,
    Options,
    Problem,
    SeatKind,
    View,
)

Answer = TypeVar("Answer")


def sure(answer: Answer | Problem | None) -> Answer:
    if answer is None or isinstance(answer, Problem):
        sys.exit(answer.detail if answer else "The server's answer is not in the contract.")
    return answer


def play(server: str = "http://127.0.0.1:8000", game: str = "death-joker") -> View:
    key = os.environ.get("DEATHDECK_API_KEY", "")
    app = AuthenticatedClient(server, key, prefix="", auth_header_name="X-API-Key")
    seats = [NewSeat(SeatKind.PLAYER, name="Ana")] + [NewSeat(SeatKind.BOT, level=Level.EASY)] * 3
    order = NewMatch(game=GameId(game), seats=seats, options=Options(max_deals=2))
    created = sure(create_match.sync(client=app, body=order))
    me, view = AuthenticatedClient(server, created.seat_tokens[0].token), created.match

    while view.status == MatchStatus.PLAYING:
        if view.you and view.table and view.table.turn == view.you.seat:
            move = next(move for move in view.you.legal_moves if move.type_ != MoveType.LAY_DOWN)
            view = sure(make_move.sync(view.id, client=me, body=MoveRequest(move, view.version)))
        else:
            view = sure(get_match.sync(view.id, client=me, until=GetMatchUntil.MY_TURN))
    return view


if __name__ == "__main__":
    end = play(*sys.argv[1:])
    totals = [seat.total for seat in end.seats]
    print(f"Match {end.id} is {end.status}. Totals: {totals}. Winners: {end.winners}.")
