"""Holds what the clients were told against what the server has kept, and against a replay.

| finding | meaning |
|---|---|
| lost | an acknowledged match or move is not in the store, or a client saw cards that never were |
| doubled | the store has a match or a player's move that no request accounts for |
| stalled | a match stood still for too long (see stalls.py), or never finished |
| refused | a sound request got an error other than 503 |
| corrupt | the record does not replay to the stored state |
| stream | a stream skipped, repeated or changed a version |
"""

from collections import defaultdict
from typing import NamedTuple

from deathdeck import InvalidInput, Match, verify_record
from tests.faults.crowd import Finding, fingerprint


class Audit(NamedTuple):
    findings: list
    stored_moves: int
    """Players', bots' and clocks'."""

    @property
    def kinds(self):
        return {finding.kind for finding in self.findings}


def audit(crowd):
    """Call it once the crowd has left, with a server running."""
    found, stored_moves = [], 0
    with crowd.caller() as caller:
        listed, known = set(_listed(caller)), {journal.id for journal in crowd.journals}
        found += [Finding("doubled", each, "nobody made this match") for each in listed - known]
        found += [Finding("lost", each, "the match is not listed") for each in known - listed]
        for journal in crowd.journals:
            with crowd.noting(journal.id):
                last = caller.get(journal.path, journal.watch_token)
                stored_moves += last["version"] - journal.dealt_at
                checks = _check(caller, journal, last)
                found += [Finding(kind, journal.id, detail) for kind, detail in checks]
    return Audit(crowd.findings + found, stored_moves)


def _listed(caller):
    cursor = ""
    while cursor is not None:
        page = caller.get("/v1/matches?limit=100" + (cursor and f"&cursor={cursor}"))
        yield from (match["id"] for match in page["matches"])
        cursor = page["next_cursor"]


def _check(caller, journal, last):
    if last["status"] != "finished":
        yield "stalled", f"the match is still {last['status']}"
        return
    record = caller.get(f"{journal.path}/record", journal.watch_token)
    try:
        verified = verify_record(record)
    except InvalidInput as error:
        yield "corrupt", str(error)
        return
    steps = [(step["seat"], step["move"]) for deal in record["deals"] for step in deal["moves"]]
    stored = [(version, *step) for version, step in enumerate(steps, journal.dealt_at + 1)]
    if (stored[-1][0], fingerprint(verified.view())) != (last["version"], fingerprint(last)):
        yield "corrupt", "the replay does not end in the stored state"
    yield from _check_moves(journal, stored)
    yield from _check_sights(journal, record, stored)
    if journal.streamed is not None:
        yield from _check_stream(caller, journal, last["version"])


def _check_moves(journal, stored):
    unclaimed = {version: (seat, move) for version, seat, move in stored if seat in journal.tokens}
    for version, seat, move in journal.acknowledged:
        if unclaimed.get(version) == (seat, move):
            del unclaimed[version]
        else:
            yield "lost", f"seat {seat}'s {move}, acknowledged as version {version}"
    for version, (seat, move) in unclaimed.items():
        yield "doubled", f"seat {seat}'s {move} at version {version} was never acknowledged"


def _check_sights(journal, record, stored):
    """This covers the bots' moves too, once a client has seen what they did."""
    seen = defaultdict(list)
    for version, seat, cards in journal.sights:
        seen[version].append((seat, cards))
    secret = bytes.fromhex(record["secret"])
    match = Match(record["game"], len(record["seats"]), record["options"], secret=secret)
    for version, mover, move in [(journal.dealt_at, None, None), *stored]:
        if move:
            match.play(mover, move)
        if match.status in ("waiting", "between_deals"):
            match.deal()
        if any(fingerprint(match.view(seat)) != cards for seat, cards in seen.pop(version, ())):
            yield "lost", f"version {version} is not the one that a client saw"
    for version in seen:
        yield "lost", f"a client saw a version {version}, which the match does not have"


def _check_stream(caller, journal, last_version):
    logged, through = [], 0
    while through < last_version:
        page = caller.get(f"{journal.path}?after={through}", journal.watch_token)
        logged, through = logged + page["events"], page["events_through"]
    if [version for version, _ in journal.streamed] != list(range(1, last_version + 1)):
        yield "stream", "it did not send each version once and in order"
    elif _facts(event for _, events in journal.streamed for event in events) != _facts(logged):
        yield "stream", "its events are not those of the log"


def _facts(events):
    """Without the sentences, which use the seats' names at the time of reading."""
    return [{name: fact for name, fact in event.items() if name != "text"} for event in events]
