"""Reading and playing a match."""

import time
from contextlib import closing
from itertools import chain

from flask_smorest import Blueprint  # type: ignore[import-untyped]

from deathdeck import IllegalMove
from deathdeck.reading import Json
from deathdeck.refusals import refusal
from deathdeck_service.api.call import Call
from deathdeck_service.api.errors import explain
from deathdeck_service.api.operation import Operation
from deathdeck_service.api.schemas import matches as shapes
from deathdeck_service.clock import now_ms
from deathdeck_service.matches import history, play
from deathdeck_service.matches.calls import ask_hint
from deathdeck_service.matches.hosted import HostedMatch, Role
from deathdeck_service.matches.views import show

blueprint = Blueprint(
    "matches", __name__, url_prefix="/v1/matches", description="Reading and playing a match."
)


@Operation(
    blueprint,
    "GET",
    "/<match_id>",
    "getMatch",
    "token",
    shapes.View,
    query=shapes.ViewQuery,
    errors=("forbidden",),
)
def get_match(call: Call) -> Json:
    """Read the match, or wait for it

    When a wait runs out, the answer is 200 with the view as it is. `events` holds at most 200
    versions.
    """
    after = call.query.get("after")
    wait = call.query.get("wait", shapes.MAX_WAIT_SECONDS if "until" in call.query else 0)
    hosted, role = call.open_match()
    seen = hosted.version if after is None else after
    if not _worth_telling(call, hosted, role, seen) and wait:
        hosted, role = _hold(call, seen, wait)
    if after is None:
        return show(hosted, role, now_ms(), [])
    versions = history.events_after(call.services.store.matches, hosted, role, after, call.language)
    through = min(hosted.version, after + len(versions))
    return show(hosted, role, now_ms(), list(chain.from_iterable(versions)), through)


def _worth_telling(call: Call, hosted: HostedMatch, role: Role, seen: int) -> bool:
    if "until" not in call.query:
        return hosted.version > seen
    return role.need_seat() == hosted.turn or hosted.status not in ("waiting", "playing")


def _hold(call: Call, seen: int, seconds: float) -> tuple[HostedMatch, Role]:
    call.environ["deathdeck.held"] = True
    news, until = call.services.store.news, time.monotonic() + seconds
    with closing(news.join(call.match_id)) as waiter:
        while True:
            hosted, role = call.open_match()
            left = until - time.monotonic()
            if left <= 0 or news.closing or _worth_telling(call, hosted, role, seen):
                return hosted, role
            waiter.wait(left)


@Operation(
    blueprint,
    "POST",
    "/<match_id>/moves",
    "makeMove",
    "token",
    shapes.View,
    body=shapes.MoveRequest,
    retries=True,
    errors=("forbidden", "illegal_move", "stale_version", "wrong_status"),
)
def make_move(call: Call) -> Json:
    """Make a move

    For a seat. The answer is the view with this move's events, and is sent only once the move is
    stored.
    """
    move, version = call.body["move"], call.body.get("version")
    view = call.change_match(
        lambda hosted, role: play.make_move(hosted, role.need_seat(), move, version)
    )
    if "Idempotent-Replayed" not in call.headers:
        call.services.metrics.moves.inc()
    return view


@Operation(
    blueprint,
    "POST",
    "/<match_id>/validate",
    "validateMove",
    "token",
    shapes.MoveVerdict,
    body=shapes.MoveCheck,
    errors=("forbidden",),
)
def validate_move(call: Call) -> Json:
    """Ask whether a move would be accepted

    For a seat. It changes nothing and reveals no card.
    """
    hosted, role = call.open_match()
    seat = role.need_seat()
    try:
        if hosted.abandoned:
            raise refusal("match_over")
        hosted.match.check(seat, call.body["move"])
    except IllegalMove as refused:
        return {"legal": False, **explain(refused, call.language)}
    return {"legal": True, "reason": None, "rule": None, "detail": None}


@Operation(
    blueprint,
    "POST",
    "/<match_id>/deals",
    "dealNext",
    "token",
    shapes.View,
    retries=True,
    errors=("forbidden", "wrong_status"),
)
def deal_next(call: Call) -> Json:
    """Deal the next deal

    For a seat or the host, between the deals of a match whose `auto_deal` is false.
    """
    return call.change_match(play.deal_next)


@Operation(
    blueprint,
    "POST",
    "/<match_id>/hint",
    "getHint",
    "token",
    shapes.Hint,
    errors=("forbidden", "illegal_move", "wrong_status"),
)
def get_hint(call: Call) -> Json:
    """Ask the hard bot for a hint

    For the seat on turn; the bot knows only what that seat has seen. The request waits briefly for
    a worker. Asking again starts no second search.
    """
    hosted, role = call.open_match()
    return ask_hint(call.services.store, hosted, role.need_seat())


@Operation(blueprint, "GET", "/<match_id>/scores", "getScores", "token", shapes.Scores)
def get_scores(call: Call) -> Json:
    """Read the score sheet

    The totals, and the itemised result of every deal that has ended.
    """
    return history.scores(call.services.store.matches, call.open_match()[0])


@Operation(
    blueprint,
    "GET",
    "/<match_id>/record",
    "getRecord",
    "token",
    shapes.MatchRecord,
    errors=("wrong_status",),
)
def get_record(call: Call) -> Json:
    """Read the record of a finished match

    It reveals the secret behind the view's `commitment`, and holds every deal and move.
    """
    return history.record(call.services.store.matches, call.open_match()[0])
