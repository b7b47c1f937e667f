"""One match as one process's readers see it: read once a change, and rendered once a role."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from deathdeck_service.clock import now_ms
from deathdeck_service.matches import history
from deathdeck_service.matches.views import show_events
from deathdeck_service.models.events import MatchEvent
from deathdeck_service.models.match import HostedMatch, Role
from deathdeck_service.store import Store
from deathdeck_service.store.breaker import CircuitBreaker

T = TypeVar("T")

_MAX_CACHED = 64
_FAILURE_SECONDS = 0.25
_CLOCK_TICK_MS = 250


class CachedMatch:
    """One version of a match, with what was rendered from it. Readers must not change it."""

    def __init__(self, feed: "Feed", hosted: HostedMatch) -> None:
        self.hosted = hosted
        self._feed = feed
        self._cache: dict[Hashable, Any] = {}

    def rendered(
        self,
        render: Callable[["CachedMatch", Role, int | None, str], T],
        role: Role,
        after: int | None,
        language: str,
    ) -> T:
        tick = self.hosted.deadline and now_ms() // _CLOCK_TICK_MS  # `seconds_left` goes stale
        key = render, role, after, language, tick
        return self._memoize(key, render, self, role, after, language)

    def events_after(self, role: Role, after: int, language: str) -> list[list[MatchEvent]]:
        hosted, matches = self.hosted, self._feed.store.matches
        page = self._memoize(after, history.page_after, matches, hosted, after)
        return [
            show_events(hosted, role, n, each, language) for n, each in enumerate(page, after + 1)
        ]

    def _memoize(self, key: Hashable, make: Callable[..., T], *arguments: object) -> T:
        value: T | None = self._cache.get(key)
        if value is None:
            with self._feed.lock:
                value = self._cache.get(key)
                if value is None:
                    value = self._feed.with_breaker(make, *arguments)
                    if len(self._cache) >= _MAX_CACHED:
                        self._cache = {}
                    self._cache[key] = value
        return value


class Feed:
    def __init__(self, store: Store, match_id: str) -> None:
        self.store, self.match_id = store, match_id
        self.lock = threading.RLock()
        self.invalidations = 0
        """Counts the times that the match may have changed. A read clears all earlier ones."""
        self.changed_at = 0
        """The time of the version last read."""
        self._read_after = -1
        self._cached: CachedMatch | None = None
        self._breaker = CircuitBreaker(_FAILURE_SECONDS)

    def read(self) -> CachedMatch:
        invalidations, read_after, cached = self.invalidations, self._read_after, self._cached
        if cached and read_after >= invalidations:
            return cached
        with self.lock:
            cached = self._cached
            if cached is None or self._read_after < invalidations:
                invalidations = self.invalidations
                hosted = self.with_breaker(self.store.matches.load, self.match_id).hosted
                if cached is None or _fingerprint(hosted) != _fingerprint(cached.hosted):
                    cached = CachedMatch(self, hosted)
                self._cached, self._read_after = cached, invalidations
                self.changed_at = hosted.changed_at
            return cached

    def clear(self) -> None:
        """Drops the cached match, which would be most of an idle stream's memory."""
        self._cached = None
        self._breaker.reset()

    def with_breaker(self, make: Callable[..., T], *arguments: object) -> T:
        """Calls `make`. If it fails, the readers queued behind it fail at once with its error."""
        self._breaker.check()
        try:
            return make(*arguments)
        except Exception as error:
            self._breaker.trip(error)
            raise


def _fingerprint(hosted: HostedMatch) -> tuple[object, ...]:
    return hosted.version, hosted.changed_at, hosted.outages, hosted.rating_changes
