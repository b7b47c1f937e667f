"""The changes that play makes: moves, deals and time-outs."""

from deathdeck import Move
from deathdeck.events import event
from deathdeck_service.language import N_
from deathdeck_service.matches.change import Change
from deathdeck_service.matches.hosted import HostedMatch
from deathdeck_service.problems import Problem


def make_move(hosted: HostedMatch, seat: int, move: Move, version: int | None = None) -> Change:
    """`move` is in standard notation, since it is stored as it is."""
    if version is not None and version != hosted.version:
        detail = N_("The match has moved on since you last saw it.")
        raise Problem("stale_version", detail, version=hosted.version)
    hosted.need_status("playing")
    events = hosted.match.play(seat, move)
    if hosted.settings.auto_deal and hosted.match.status == "between_deals":
        events += hosted.match.deal()
    made = move.copy()
    if made.get("reverse") is False:
        del made["reverse"]
    return Change(events, {"seat": seat, "move": made})


def make_late_move(hosted: HostedMatch, seat: int, move: Move) -> Change:
    """A bot's move for a player who has run out of time."""
    change = make_move(hosted, seat, move)
    if not hosted.timed_out:
        hosted.timed_out = True
        change.events.insert(0, event("timed_out", seat))
    return change


def deal_next(hosted: HostedMatch) -> Change:
    hosted.need_status("between_deals")
    return Change(hosted.match.deal())
