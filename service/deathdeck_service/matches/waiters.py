"""The requests that wait in one process: streams, long polls and requests for advice."""

import threading
import time
from collections import Counter, deque
from collections.abc import Iterable
from contextlib import suppress
from typing import Self

from deathdeck_service.clock import let_others_run
from deathdeck_service.matches.feeds import Feed, Reading
from deathdeck_service.problems import Problem
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store
from deathdeck_service.store.keyspace import NO_APP
from deathdeck_service.store.loops import start_loop
from deathdeck_service.store.pubsub import PubSub

_LEAST_CAP = 8
_FEW = 8
_AT_A_TIME = 100
"""Waiters are woken in groups of this many, and other requests run in between."""
_LOOK_SECONDS = 10
"""How often Redis is asked about a quiet match, which finds one that has expired."""
_LINGER_SECONDS = 2
"""How long a match is listened to after its last waiter, who may be about to poll again."""


class Waiter:
    __slots__ = ("_bell", "_seen", "_told", "_waiters", "audiences", "dismissed", "owners")

    def __init__(
        self, waiters: "Waiters", audiences: tuple["_Audience", ...], owners: tuple[str, ...]
    ) -> None:
        self._waiters, self.audiences, self.owners = waiters, audiences, owners
        self.dismissed = waiters.closing
        # Held until it is rung. Far smaller than an Event, and there is one for each stream.
        self._bell = threading.Lock()
        self._bell.acquire()
        self._told = self._seen = 0

    def ring(self, *, of_a_change: bool = True) -> None:
        self._told += of_a_change
        if self._bell.locked():
            with suppress(RuntimeError):
                self._bell.release()

    def wait(self, seconds: float = -1) -> bool:
        """True if the match or the player may have changed since the last wait."""
        if not self.dismissed:
            self._bell.acquire(timeout=seconds)
        before, self._seen = self._seen, self._told
        return self.dismissed or self._seen != before

    def take_heartbeats(self) -> None:
        """From now on, a wait also ends when a heartbeat is due."""
        self._waiters.heart.add(self)

    def read(self, *, afresh: bool = False) -> Reading:
        feed = self.audiences[0].feed
        assert feed is not None, "only a waiter on a match can read"
        feed.doubts += afresh
        return feed.read()

    def close(self) -> None:
        self._waiters.leave(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def _ring_in_groups(waiters: Iterable[Waiter], *, of_a_change: bool) -> None:
    for number, waiter in enumerate(list(waiters), 1):
        waiter.ring(of_a_change=of_a_change)
        if number % _AT_A_TIME == 0:
            let_others_run()


class _Heart:
    """Wakes a share of the streams each second. A timer for each would cost a third more."""

    def __init__(self, seconds: int) -> None:
        self._shares = deque(set[Waiter]() for _ in range(seconds))

    def add(self, waiter: Waiter) -> None:
        self._shares[-1].add(waiter)

    def discard(self, waiter: Waiter) -> None:
        for share in list(self._shares):
            share.discard(waiter)

    def keep_beating(self, stopped: threading.Event) -> None:
        while not stopped.wait(1 - time.monotonic() % 1):
            self._shares.rotate(-1)
            _ring_in_groups(self._shares[-1], of_a_change=False)


class _Audience:
    """The waiters of one match, which has a feed, or of one player."""

    def __init__(self, subject: str, feed: Feed | None) -> None:
        self.subject, self.feed = subject, feed
        self.waiters: set[Waiter] = set()
        self.stirred_at = self.looked_at = time.monotonic()
        self._telling = threading.Lock()
        self._untold = False

    def tell(self) -> None:
        if self.feed:
            self.feed.doubts += 1
        self.stirred_at = time.monotonic()
        if len(self.waiters) <= _FEW:
            for waiter in list(self.waiters):
                waiter.ring()
        else:
            self._untold = True
            if not self._telling.locked():
                threading.Thread(target=self._tell_a_crowd, daemon=True).start()

    def _tell_a_crowd(self) -> None:
        """Changes that come meanwhile are told together, so a crowd cannot fall ever further."""
        while self._untold and self._telling.acquire(blocking=False):
            self._untold = False
            if self.feed:
                with suppress(Exception):  # each waiter meets the fault by itself
                    self.feed.read()
            _ring_in_groups(self.waiters, of_a_change=True)
            self.stirred_at = time.monotonic()
            let_others_run()
            self._telling.release()


class Waiters:
    def __init__(self, store: Store, settings: Settings) -> None:
        most = self._most = settings.max_waiters
        self._caps = (
            ("app", settings.max_waiters_per_app or max(_LEAST_CAP, most * 9 // 10)),
            ("token", settings.max_waiters_per_token or max(_LEAST_CAP, most * 6 // 10)),
        )
        self._store = store
        self.heart = _Heart(settings.heartbeat_seconds)
        self._pubsub = PubSub(store.connection, self._heard)
        self._lock = threading.Lock()
        self._audiences: dict[str, _Audience] = {}
        self._of_no_match = _Audience("", None)
        self._held: Counter[str] = Counter()
        """By app, and by token."""
        self._count = 0
        self._stopped = threading.Event()

    @property
    def closing(self) -> bool:
        return self._stopped.is_set()

    def start(self) -> None:
        start_loop(
            self._store.connection, self._tend, 1, "could not look after streams", self._stopped
        )
        threading.Thread(target=self.heart.keep_beating, args=(self._stopped,), daemon=True).start()

    def join(
        self,
        app: str | None,
        holder: str | None,
        match_id: str | None = None,
        player_id: str | None = None,
    ) -> Waiter:
        """Its first read must be `afresh`, since a change may be stored and not yet heard of."""
        owners = (app or NO_APP, holder) if holder else (app or NO_APP,)
        with self._lock:
            self._check_room(owners)
            audiences = tuple(
                self._audience_of(subject, of_a_match=subject is match_id)
                for subject in (match_id, player_id)
                if subject
            )
            waiter = Waiter(self, audiences or (self._of_no_match,), owners)
            for audience in waiter.audiences:
                audience.waiters.add(waiter)
            self._held.update(owners)
            self._count += 1
        return waiter

    def _check_room(self, owners: tuple[str, ...]) -> None:
        if self._count >= self._most:
            raise Problem("unavailable", "Too many requests are waiting on this server.")
        for owner, (kind, cap) in zip(owners, self._caps, strict=False):
            if self._held[owner] >= cap:
                detail = f"This {kind} already has {cap} streams and waiting requests here."
                raise Problem("rate_limited", detail, retry_after=5)

    def _audience_of(self, subject: str, *, of_a_match: bool) -> _Audience:
        if subject not in self._audiences:
            self._pubsub.listen(subject)
            feed = Feed(self._store, subject) if of_a_match else None
            self._audiences[subject] = _Audience(subject, feed)
        return self._audiences[subject]

    def leave(self, waiter: Waiter) -> None:
        self.heart.discard(waiter)
        with self._lock:
            if waiter in waiter.audiences[0].waiters:
                for audience in waiter.audiences:
                    audience.waiters.remove(waiter)
                    audience.stirred_at = time.monotonic()
                self._count -= 1
                self._held.subtract(waiter.owners)
                for owner in waiter.owners:
                    if not self._held[owner]:
                        del self._held[owner]

    def close(self) -> None:
        """Tells every waiter to finish, because the process is stopping."""
        self._stopped.set()
        self._pubsub.close()
        for audience in [self._of_no_match, *self._audiences.values()]:
            for waiter in list(audience.waiters):
                waiter.dismissed = True
                waiter.ring()

    def _heard(self, subject: str) -> None:
        if audience := self._audiences.get(subject):
            audience.tell()

    def _tend(self, buckets: str) -> None:
        if self._audiences:
            self._pubsub.follow_slots()
        now, quiet = time.monotonic(), []
        for subject, audience in list(self._audiences.items()):
            if subject[0] in buckets and now - audience.stirred_at >= _LINGER_SECONDS:
                if audience.feed:
                    audience.feed.forget()
                if not audience.waiters:
                    self._drop(audience)
                elif audience.feed and now - audience.looked_at >= _LOOK_SECONDS:
                    audience.looked_at = now
                    quiet.append(audience)
        for first in range(0, len(quiet), 500):
            self._look_at(quiet[first : first + 500])
            let_others_run()

    def _drop(self, audience: _Audience) -> None:
        with self._lock:
            if not audience.waiters and self._audiences.get(audience.subject) is audience:
                del self._audiences[audience.subject]
                self._pubsub.stop_listening(audience.subject)

    def _look_at(self, audiences: list[_Audience]) -> None:
        times = self._store.matches.times_of_change([each.subject for each in audiences])
        for audience in audiences:
            if audience.feed and times.get(audience.subject) != audience.feed.changed_at:
                audience.tell()
