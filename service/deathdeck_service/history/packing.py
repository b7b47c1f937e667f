"""Packs an ended match, in one step, once the result is known to replay to the same log."""

from collections.abc import Iterator

from deathdeck import IllegalMove, InvalidInput, Match
from deathdeck_service.matches.erasing import remove_name
from deathdeck_service.matches.history import bot_seats, entries
from deathdeck_service.models.codec import Damaged
from deathdeck_service.models.events import game_events
from deathdeck_service.models.log import LogEntry
from deathdeck_service.models.match import MATCH, HostedMatch
from deathdeck_service.models.packed import (
    CHUNK,
    CHUNK_VERSIONS,
    Action,
    Chunk,
    Step,
    compress,
    replay,
)
from deathdeck_service.store import Store
from deathdeck_service.store.leased_queue import Lease
from deathdeck_service.store.transaction import TRIES, contended


def work(store: Store, lease: Lease) -> None:
    pack(store, lease.entry)


def pack(store: Store, match_id: str) -> None:
    """Raises `Damaged`, and changes nothing, if the match does not replay to its log."""
    for _ in TRIES:
        hosted = store.matches.find(match_id)
        if hosted is None or hosted.live:  # a restore can bring a match back to life
            return
        try:
            chunks = [compress(CHUNK.encode(chunk)) for chunk in _chunks(store, hosted)]
        except (IllegalMove, InvalidInput) as error:
            raise Damaged from error
        if store.matches.pack(hosted, compress(MATCH.encode(hosted)), chunks):
            return
    raise contended()


def _chunks(store: Store, hosted: HostedMatch) -> Iterator[Chunk]:
    chunk, players = Chunk([]), hosted.players()
    if hosted.from_position:
        first = store.matches.entries(hosted.id, 1, 1)[0]
        chunk.position = first.checkpoint().match.snapshot()["opening"]
        chunk.position = chunk.position or first.checkpoint().match.position()
    match = chunk.first_match(hosted)
    for entry in entries(store.matches, hosted.id, 1, hosted.version):
        if len(chunk.steps) == CHUNK_VERSIONS:
            yield chunk
            chunk = Chunk([], Match.restore(match.snapshot()))
        for event in entry.events:  # an erasure may not have reached the log yet
            if (player_id := event.get("player_id")) and player_id not in players:
                remove_name([event], str(player_id))
        chunk.steps.append(Step(_actions(entry), sorted(bot_seats(entry)) if entry.state else None))
        again = replay(chunk.steps[-1], match, hosted)
        if (again.events, again.move) != (entry.events, entry.move):
            raise Damaged
    if match.snapshot()["position"] != hosted.match.snapshot()["position"]:
        raise Damaged
    yield chunk


def _actions(entry: LogEntry) -> list[Action]:
    actions: list[Action] = []
    move = entry.move
    for event in entry.events:
        if not game_events([event]):
            actions.append(event)
        elif event["type"] == "resigned":
            actions.append(event["seat"])
        elif event["type"] == "deal_started":
            actions.append("deal")
        elif move:  # the first of the move's events
            actions.append((entry.seat, move))
            move = None
    return actions
