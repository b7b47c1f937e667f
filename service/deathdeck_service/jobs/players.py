"""Finishes for players whatever a request did not: facts, seeks and erasures."""

from functools import partial

from deathdeck_service.jobs.failures import contained
from deathdeck_service.logs import warn
from deathdeck_service.matches.writer import Writer
from deathdeck_service.players import facts
from deathdeck_service.players.erasure import Eraser
from deathdeck_service.players.seeks import QuickPlay
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store
from deathdeck_service.store.errors import Damaged
from deathdeck_service.store.keyspace import BUCKETS
from deathdeck_service.store.loops import start_loop
from deathdeck_service.store.values.players import FACT

_LEASE_MS = 2000
_ERASING_LEASE_MS = 10_000


class PlayerJobs:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        writer = Writer(store, settings, partial(facts.deliver_at_once, store))
        self._quick_play = QuickPlay(store, writer)
        self._eraser = Eraser(store, writer, self._quick_play)

    def start(self) -> None:
        start_loop(self._store.connection, self.pair, 0.2, "could not look after seeks")
        start_loop(
            self._store.connection, self.tell, 0.5, "could not tell players of their matches"
        )
        start_loop(self._store.connection, self.erase, 1, "could not erase players")

    def pair(self, buckets: str) -> None:
        if BUCKETS[0] not in buckets:  # seeks are not in buckets, so one loop does for a Cluster
            return
        while apps := self._store.seeks.apps_with_work():
            for app in apps:
                for due_id in self._store.schedule.claim_seeks(app, _LEASE_MS):
                    with contained("a seek could not be looked after", None, redis_too=True):
                        self._quick_play.look_at(app, due_id)

    def tell(self, buckets: str) -> None:
        while claimed := self._store.schedule.claim_facts(buckets, _LEASE_MS):
            for bucket, entries in claimed.items():
                for stored in entries:
                    with contained("a match's players could not be told", None, redis_too=True):
                        self._deliver(bucket, stored)

    def _deliver(self, bucket: str, stored: str) -> None:
        try:
            fact = FACT.decode(stored)
        except Damaged:
            warn("a damaged fact was dropped")
        else:
            facts.deliver(self._store, fact)
        self._store.schedule.clear_fact(bucket, stored)

    def erase(self, buckets: str) -> None:
        while claimed := self._store.schedule.claim_departures(buckets, _ERASING_LEASE_MS):
            for player_id, app in claimed:
                with contained("a player could not be erased", None, redis_too=True):
                    if not self._store.players.put_off_departure(player_id, app):
                        self._eraser.remove_traces(player_id, app)
