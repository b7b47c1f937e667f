"""What the log can tell: past events, past states and the record."""

from collections.abc import Iterator
from typing import TypedDict

from deathdeck import Event, Position, Record, Result, SeatView
from deathdeck.events import redact
from deathdeck.record import RECORD_FORMAT
from deathdeck.types import RecordedDeal, RecordedMove
from deathdeck_service.matches.events import EVENT_TYPES
from deathdeck_service.matches.hosted import HostedMatch, Role, no_such_match
from deathdeck_service.matches.stored import restore
from deathdeck_service.matches.views import show_events
from deathdeck_service.store.matches import MatchStore
from deathdeck_service.store.values import LogEntry

PAGE_VERSIONS = 200


class Scores(TypedDict):
    totals: list[int]
    deals: list[Result]
    winners: list[int]


def _entries(store: MatchStore, match_id: str, first: int, last: int) -> Iterator[LogEntry]:
    """In pages, so that a long log holds up neither Redis nor this process."""
    for start in range(first, last + 1, PAGE_VERSIONS):
        end = min(last, start + PAGE_VERSIONS - 1)
        page = store.entries(match_id, start, end)
        if len(page) <= end - start:
            raise no_such_match()
        yield from page


def events_after(
    store: MatchStore, hosted: HostedMatch, role: Role, after: int, language: str
) -> list[list[Event]]:
    """The events of each version after `after`, up to a page of them."""
    entries = _entries(store, hosted.id, after + 1, min(hosted.version, after + PAGE_VERSIONS))
    return [
        show_events(hosted, role, version, entry["events"], language)
        for version, entry in enumerate(entries, after + 1)
    ]


def deal_events(store: MatchStore, hosted: HostedMatch) -> list[Event]:
    """Everything that has happened in the current deal, with every card shown."""
    entries = _entries(store, hosted.id, hosted.dealt_at_version, hosted.version)
    return since_the_deal([event for entry in entries for event in entry["events"]])


def since_the_deal(events: list[Event]) -> list[Event]:
    starts = [place for place, event in enumerate(events) if event["type"] == "deal_started"]
    return events[starts[-1] :]


def seen_by(hosted: HostedMatch, events: list[Event], seat: int) -> tuple[SeatView, list[Event]]:
    """All that a bot is ever given."""
    return hosted.match.view(seat), redact(events, seat, EVENT_TYPES)


def rewind(
    store: MatchStore, match_id: str, checkpoint: int, version: int
) -> tuple[HostedMatch, list[Event]]:
    """The match as it was at `version`, and that version's events."""
    entries = list(_entries(store, match_id, checkpoint, version))
    hosted = restore(entries[0]["state"])
    for entry in entries[1:]:
        hosted.match.play(entry["seat"], entry["move"])
        hosted.changed_at, hosted.deadline = entry["at"], entry.get("deadline")
    hosted.version = version
    return hosted, entries[-1]["events"]


def scores(store: MatchStore, hosted: HostedMatch) -> Scores:
    match = hosted.match
    scored = match.deal_number - (match.status == "playing")
    return {
        "totals": match.totals,
        "deals": store.results(hosted.id, scored),
        "winners": match.winners,
    }


def _ended_deals(store: MatchStore, hosted: HostedMatch) -> Iterator[RecordedDeal]:
    dealer: int | None = None
    position: Position | None = None
    moves: list[RecordedMove] = []
    for entry in _entries(store, hosted.id, 1, hosted.version):
        if "move" in entry:
            moves.append({"seat": entry["seat"], "move": entry["move"]})
        for event in entry["events"]:
            if event["type"] == "deal_started":
                dealer, position = event["seat"], restore(entry["state"]).match.position()
                moves = []
            elif event["type"] == "deal_ended" and dealer is not None and position:
                yield {
                    "deal": event["deal"],
                    "dealer": dealer,
                    "position": position,
                    "moves": moves,
                    "result": event["result"],
                }


def record(store: MatchStore, hosted: HostedMatch) -> Record:
    """Copied from what was stored during play, not dealt again, so that verifying it is a test."""
    hosted.need_status("finished")
    match = hosted.match
    return {
        "format": RECORD_FORMAT,
        "id": hosted.id,
        "game": match.game,
        "options": match.options,
        "seats": [
            {"seat": number, "kind": seat.kind, "name": seat.name, "level": seat.level}
            for number, seat in enumerate(hosted.seats)
        ],
        "practice": hosted.practice,
        "from_position": hosted.from_position,
        "commitment": match.commitment,
        "secret": match.secret.hex(),
        "deals": list(_ended_deals(store, hosted)),
        "totals": match.totals,
        "winners": match.winners,
    }
