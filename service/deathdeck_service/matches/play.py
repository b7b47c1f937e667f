"""The changes that play makes: moves, deals and time-outs."""

from collections.abc import Callable
from dataclasses import dataclass

from deathdeck.reading import Json
from deathdeck_service.language import N_
from deathdeck_service.matches.hosted import HostedMatch, Role
from deathdeck_service.problems import Problem


@dataclass
class Change:
    """What an action did to a match in memory. Only the writer stores it."""

    events: list[Json]
    move: Json | None = None
    """`{"seat", "move"}`, if this change is a move."""
    rematch: tuple[HostedMatch, "Change"] | None = None
    answer: Callable[[Json], Json] | None = None
    """Makes the answer from the caller's view, where the answer is not simply that view."""


def event(kind: str, seat: int | None = None, **facts: object) -> Json:
    return {"type": kind, "seat": seat, **facts}


def make_move(hosted: HostedMatch, seat: int, move: Json, version: int | None = None) -> Change:
    if version is not None and version != hosted.version:
        detail = N_("The match has moved on since you last saw it.")
        raise Problem("stale_version", detail, version=hosted.version)
    hosted.need_status("playing")
    events = hosted.match.play(seat, move)
    if hosted.auto_deal and hosted.match.status == "between_deals":
        events += hosted.match.deal()
    given = {key: value for key, value in move.items() if value is not None and value is not False}
    return Change(events, {"seat": seat, "move": given})


def make_late_move(hosted: HostedMatch, seat: int, move: Json) -> Change:
    """A bot's move for a player who has run out of time."""
    change = make_move(hosted, seat, move)
    if not hosted.timed_out:
        hosted.timed_out = True
        change.events.insert(0, event("timed_out", seat))
    return change


def deal_next(hosted: HostedMatch, role: Role) -> Change:
    if not role.host:
        role.need_seat()
    hosted.need_status("between_deals")
    return Change(hosted.match.deal())
