"""One match as one process's readers see it: read once a change, and rendered once a role."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from deathdeck_service.clock import now_ms
from deathdeck_service.matches import history
from deathdeck_service.models.events import MatchEvent
from deathdeck_service.models.match import HostedMatch, Role
from deathdeck_service.store import Store
from deathdeck_service.store.breaker import CircuitBreaker

Made = TypeVar("Made")

_MOST_KEPT = 64
_FAILURE_SECONDS = 0.25
_CLOCK_TICK_MS = 250


class Reading:
    """One version of the match. All who share it must leave `hosted` as it is."""

    def __init__(self, feed: "Feed", hosted: HostedMatch) -> None:
        self.hosted = hosted
        self._feed = feed
        self._made: dict[Hashable, Any] = {}

    def rendered(
        self,
        render: Callable[["Reading", Role, int | None, str], Made],
        role: Role,
        after: int | None,
        language: str,
    ) -> Made:
        tick = self.hosted.deadline and now_ms() // _CLOCK_TICK_MS  # `seconds_left` goes stale
        return self._once(
            (render, role, after, language, tick), render, self, role, after, language
        )

    def events_after(self, role: Role, after: int, language: str) -> list[list[MatchEvent]]:
        page = self._once(after, history.page_after, self._feed.store.matches, self.hosted, after)
        return history.show_page(self.hosted, role, after, page, language)

    def _once(self, key: Hashable, make: Callable[..., Made], *arguments: object) -> Made:
        made: Made | None = self._made.get(key)
        if made is None:
            with self._feed.lock:
                made = self._made.get(key)
                if made is None:
                    made = self._feed.unless_failing(make, *arguments)
                    if len(self._made) >= _MOST_KEPT:
                        self._made = {}
                    self._made[key] = made
        return made


class Feed:
    def __init__(self, store: Store, match_id: str) -> None:
        self.store, self.match_id = store, match_id
        self.lock = threading.RLock()
        self.doubts = 0
        """How often the match may have changed. A read settles those that came before it."""
        self.changed_at = 0
        """Of the version last read."""
        self._settled = -1
        self._reading: Reading | None = None
        self._breaker = CircuitBreaker(_FAILURE_SECONDS)

    def read(self) -> Reading:
        doubts, settled, reading = self.doubts, self._settled, self._reading
        if reading and settled >= doubts:
            return reading
        with self.lock:
            reading = self._reading
            if reading is None or self._settled < doubts:
                doubts = self.doubts
                hosted = self.unless_failing(self.store.matches.load, self.match_id).hosted
                if reading is None or _stamp(hosted) != _stamp(reading.hosted):
                    reading = Reading(self, hosted)
                self._reading, self._settled, self.changed_at = reading, doubts, hosted.changed_at
            return reading

    def forget(self) -> None:
        """An idle feed holds no match, which would be most of a stream's memory."""
        self._reading = None
        self._breaker.reset()

    def unless_failing(self, make: Callable[..., Made], *arguments: object) -> Made:
        """Those who queued behind a failure share it, rather than each waiting for their own."""
        self._breaker.check()
        try:
            return make(*arguments)
        except Exception as error:
            self._breaker.trip(error)
            raise


def _stamp(hosted: HostedMatch) -> tuple[object, ...]:
    return hosted.version, hosted.changed_at, hosted.outages
