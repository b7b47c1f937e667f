"""Brings what formats 1 and 2 stored up to date. Every process tries, until one has finished.

Each step can be run twice, or by two processes at once, so a crash only means starting again.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from msgspec import Struct

from deathdeck_service.logs import warn
from deathdeck_service.models.codec import FORMAT, Codec, Damaged
from deathdeck_service.models.match import MATCH, HostedMatch
from deathdeck_service.models.players import ListEntry
from deathdeck_service.players.inboxes import deliver
from deathdeck_service.problems import Problem
from deathdeck_service.ratings.skill import Placing, count_match
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store, keyspace
from deathdeck_service.store.inboxes import Delivery
from deathdeck_service.store.keyspace import BUCKETS
from deathdeck_service.store.listing import facets_of, match_id_in, reindex
from deathdeck_service.store.loops import start_loop
from deathdeck_service.store.transaction import TRIES, write_one
from deathdeck_service.webhooks.receivers import WEBHOOK, Receivers

_MIGRATED_TO = "dd:{format}:migrated"
_WAIT_SECONDS = 2


class _Notice(Struct):
    player_id: str
    facets: list[str]
    events: list[str]


class _Fact(ListEntry):
    """Format 2's update for players."""

    listing: str
    app: str | None
    notices: list[_Notice]
    placings: list[Placing]


class Migration:
    def __init__(self, settings: Settings) -> None:
        self._store = Store(settings, for_operator=True)

    def start(self, stopped: threading.Event) -> None:
        def run_once_for_all(buckets: str) -> None:
            if BUCKETS[0] in buckets and not self.is_done():
                self.run()

        start_loop(self._store.connection, run_once_for_all, 1, "could not migrate", stopped)

    def is_done(self) -> bool:
        return int(self._store.connection.client.get(_MIGRATED_TO) or 0) >= FORMAT

    def wait(self) -> None:
        """Waits briefly for the migration, and raises if it is not done."""
        until = time.monotonic() + _WAIT_SECONDS
        with self._store.connection.ignore_shard_errors():
            while not self.is_done():
                if time.monotonic() > until:
                    raise Problem(
                        "unavailable", "The data of an earlier release is being migrated."
                    )
                time.sleep(0.02)

    def run(self) -> None:
        client, receivers = self._store.connection.client, Receivers(self._store.connection)
        for app in client.zrange("dd:seeking-apps", 0, -1):
            self._store.seeks.queue.register(app.decode())
        client.unlink("dd:seeking-apps")
        for key in client.scan_iter("dd:{webhooks}:for:*", 10_000):
            if not key.endswith((b":failed", b":attempts")):
                client.persist(key)
        for bucket in BUCKETS:
            client.unlink(f"dd:{{{bucket}}}:late")
            self._drain(f"dd:{{{bucket}}}:facts", self._apply_fact)
            self._drain(f"dd:{{{bucket}}}:outbox", lambda e: receivers.add(WEBHOOK.decode(e)))
        parents = {h.rematch_id: h.id for h in self._matches() if h.rematch_id}
        for hosted in self._matches():
            self._update_match(hosted, partial(self._tokens_given_to_host, hosted.id, parents))
        write_one(self._store.connection, "SET", _MIGRATED_TO, FORMAT, allow_oom=True)

    def _drain(self, key: str, apply: Callable[[bytes], object]) -> None:
        for entry, _ in self._store.connection.client.zscan_iter(key):
            try:
                apply(entry)
                self._store.connection.client.zrem(key, entry)
            except Damaged:
                warn("a damaged entry was left unmigrated", key=key)

    def _apply_fact(self, stored: bytes) -> None:
        fact = Codec(_Fact).decode(stored)
        match_id, entry = match_id_in(fact.listing), ListEntry(fact.version, fact.ending)
        if fact.ending and fact.placings:
            count_match(self._store, fact.app, fact.ending.game, match_id, fact.placings)
        rated, fact_id = {each.player_id for each in fact.placings}, f"{match_id}_{fact.version}"
        for notice in fact.notices:
            events = notice.events + ["rating_changed"] * (notice.player_id in rated)
            delivery = Delivery(
                notice.player_id, fact.listing, entry, notice.facets, events, fact_id
            )
            deliver(self._store, fact.app, [delivery])

    def _matches(self) -> Iterator[HostedMatch]:
        for key in self._store.connection.client.scan_iter("dd:{?}:match:*", 1000):
            with suppress(Damaged):
                if hosted := self._store.matches.find(key.decode().rpartition(":")[2]):
                    yield hosted

    def _tokens_given_to_host(
        self, match_id: str, parents: dict[str, str]
    ) -> set[str | None] | None:
        """The hashes of the seat tokens that the host was given. `None` if nobody could join."""
        while match_id in parents:
            match_id = parents[match_id]
        try:
            first = self._store.matches.entries(match_id, 1, 1)[0].checkpoint()
        except (Damaged, LookupError):
            return set()
        return {seat.token_hash for seat in first.seats} if first.join_code_hash else None

    def _update_match(
        self, hosted: HostedMatch | None, given_to_host: Callable[[], set[str | None] | None]
    ) -> None:
        """Indexes a match, which format 1 did not, and marks the tokens its host may replace."""
        for _ in TRIES:
            if hosted is None:
                return
            transaction = self._store.matches.begin(hosted, allow_oom=True)
            if seats := [s for s in hosted.seats if s.token_hash and s.host_has_token is None]:
                given = given_to_host()
                for seat in seats:
                    seat.host_has_token = given is None or seat.token_hash in given
                transaction.write("HSET", keyspace.match(hosted.id), "state", MATCH.encode(hosted))
            if hosted.app:
                reindex(transaction, hosted.app, hosted.index.listing, facets_of(hosted))
            if not (seats or hosted.app) or transaction.commit():
                return
            hosted = self._store.matches.find(hosted.id)
