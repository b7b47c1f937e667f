"""The requests that wait in one process: streams, long polls and requests for advice."""

import threading
import time
from collections import Counter, deque
from collections.abc import Iterable
from contextlib import suppress
from typing import Self

from deathdeck_service.clock import let_others_run
from deathdeck_service.matches.feeds import CachedMatch, Feed
from deathdeck_service.problems import Problem
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store
from deathdeck_service.store.keyspace import NO_APP
from deathdeck_service.store.loops import start_loop
from deathdeck_service.store.pubsub import PubSub

_MIN_CAP = 8
_MAX_INLINE_WAKES = 8
_BATCH = 100
"""Waiters are woken this many at a time, and other requests run in between."""
_POLL_SECONDS = 10
"""How often Redis is asked about a quiet match, to notice that it has expired."""
_LINGER_SECONDS = 2
"""How long a match is listened to after its last waiter, who may be about to poll again."""


class Waiter:
    __slots__ = ("_changes", "_changes_seen", "_waiters", "_wakeup", "closing", "groups", "owners")

    def __init__(
        self, waiters: "Waiters", groups: tuple["_Subscribers", ...], owners: tuple[str, ...]
    ) -> None:
        self._waiters, self.groups, self.owners = waiters, groups, owners
        self.closing = waiters.closing
        # Held until it is woken. Far smaller than an Event, and there is one for each stream.
        self._wakeup = threading.Lock()
        self._wakeup.acquire()
        self._changes = self._changes_seen = 0

    def wake(self, *, changed: bool = True) -> None:
        self._changes += changed
        if self._wakeup.locked():
            with suppress(RuntimeError):
                self._wakeup.release()

    def wait(self, seconds: float = -1) -> bool:
        """Blocks until woken. True if the match or the player may have changed since last time."""
        if not self.closing:
            self._wakeup.acquire(timeout=seconds)
        before, self._changes_seen = self._changes_seen, self._changes
        return self.closing or self._changes_seen != before

    def enable_heartbeats(self) -> None:
        """From now on, a wait also ends when a heartbeat is due."""
        self._waiters.heartbeat.add(self)

    def read(self, *, fresh: bool = False) -> CachedMatch:
        feed = self.groups[0].feed
        assert feed is not None, "only a waiter on a match can read"
        feed.invalidations += fresh
        return feed.read()

    def close(self) -> None:
        self._waiters.leave(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def _wake_in_batches(waiters: Iterable[Waiter], *, changed: bool) -> None:
    for number, waiter in enumerate(list(waiters), 1):
        waiter.wake(changed=changed)
        if number % _BATCH == 0:
            let_others_run()


class _Heartbeat:
    """Wakes some of the streams each second. A timer for each would cost a third more."""

    def __init__(self, seconds: int) -> None:
        self._slots = deque(set[Waiter]() for _ in range(seconds))

    def add(self, waiter: Waiter) -> None:
        self._slots[-1].add(waiter)

    def discard(self, waiter: Waiter) -> None:
        for slot in list(self._slots):
            slot.discard(waiter)

    def run(self, stopped: threading.Event) -> None:
        while not stopped.wait(1 - time.monotonic() % 1):
            self._slots.rotate(-1)
            _wake_in_batches(self._slots[-1], changed=False)


class _Subscribers:
    """The waiters of one channel. A match's has a feed."""

    def __init__(self, subject: str, feed: Feed | None) -> None:
        self.subject, self.feed = subject, feed
        self.waiters: set[Waiter] = set()
        self.active_at = self.polled_at = time.monotonic()
        self._waking = threading.Lock()
        self._wake_pending = False
        self.messages = 0

    def wake(self) -> None:
        self.messages += 1
        if self.feed:
            self.feed.invalidations += 1
        self.active_at = time.monotonic()
        if len(self.waiters) <= _MAX_INLINE_WAKES:
            for waiter in list(self.waiters):
                waiter.wake()
        else:
            self._wake_pending = True
            if not self._waking.locked():
                threading.Thread(target=self._wake_in_background, daemon=True).start()

    def _wake_in_background(self) -> None:
        """Wakes many waiters. Changes that come meanwhile share one more pass, so none pile up."""
        while self._wake_pending and self._waking.acquire(blocking=False):
            self._wake_pending = False
            if self.feed:
                with suppress(Exception):  # each waiter meets the fault by itself
                    self.feed.read()
            _wake_in_batches(self.waiters, changed=True)
            self.active_at = time.monotonic()
            let_others_run()
            self._waking.release()


class Waiters:
    def __init__(self, store: Store, settings: Settings) -> None:
        limit = self._limit = settings.max_waiters
        self._caps = (
            ("app", settings.max_waiters_per_app or max(_MIN_CAP, limit * 9 // 10)),
            ("token", settings.max_waiters_per_token or max(_MIN_CAP, limit * 6 // 10)),
        )
        self._store = store
        self.heartbeat = _Heartbeat(settings.heartbeat_seconds)
        self._pubsub = PubSub(store.connection, self._on_change)
        self._lock = threading.Lock()
        self._groups: dict[str, _Subscribers] = {}
        self._unsubscribed = _Subscribers("", None)
        self._counts: Counter[str] = Counter()
        """The number of waiters, by app and by token."""
        self._count = 0
        self._stopped = threading.Event()

    @property
    def closing(self) -> bool:
        return self._stopped.is_set()

    def start(self) -> None:
        start_loop(
            self._store.connection, self._maintain, 1, "could not look after streams", self._stopped
        )
        threading.Thread(target=self.heartbeat.run, args=(self._stopped,), daemon=True).start()

    def join(
        self,
        app: str | None,
        holder: str | None,
        match_id: str | None = None,
        *others: str | None,
    ) -> Waiter:
        """Adds a waiter. `others` are the subjects of more channels, such as a player's id.

        Its first read must be `fresh`, since a message may be on its way.
        """
        owners = (app or NO_APP, holder) if holder else (app or NO_APP,)
        with self._lock:
            self._check_room(owners)
            groups = tuple(
                self._group_of(subject, is_match=subject is match_id)
                for subject in (match_id, *others)
                if subject
            )
            waiter = Waiter(self, groups or (self._unsubscribed,), owners)
            for group in waiter.groups:
                group.waiters.add(waiter)
            self._counts.update(owners)
            self._count += 1
        return waiter

    def _check_room(self, owners: tuple[str, ...]) -> None:
        if self._count >= self._limit:
            raise Problem("unavailable", "Too many requests are waiting on this server.")
        for owner, (kind, cap) in zip(owners, self._caps, strict=False):
            if self._counts[owner] >= cap:
                detail = f"This {kind} already has {cap} streams and waiting requests here."
                raise Problem("rate_limited", detail, retry_after=5)

    def _group_of(self, subject: str, *, is_match: bool) -> _Subscribers:
        if subject not in self._groups:
            self._pubsub.listen(subject)
            feed = Feed(self._store, subject) if is_match else None
            self._groups[subject] = _Subscribers(subject, feed)
        return self._groups[subject]

    def leave(self, waiter: Waiter) -> None:
        self.heartbeat.discard(waiter)
        with self._lock:
            if waiter in waiter.groups[0].waiters:
                for group in waiter.groups:
                    group.waiters.remove(waiter)
                    group.active_at = time.monotonic()
                self._count -= 1
                self._counts.subtract(waiter.owners)
                for owner in waiter.owners:
                    if not self._counts[owner]:
                        del self._counts[owner]

    def close(self) -> None:
        """Ends every wait, because the process is stopping."""
        self._stopped.set()
        self._pubsub.close()
        for group in [self._unsubscribed, *self._groups.values()]:
            for waiter in list(group.waiters):
                waiter.closing = True
                waiter.wake()

    def _on_change(self, subject: str) -> None:
        if group := self._groups.get(subject):
            group.wake()

    def _maintain(self, buckets: str) -> None:
        if self._groups:
            self._pubsub.follow_slots()
        now, quiet = time.monotonic(), []
        for subject, group in list(self._groups.items()):
            if subject[0] in buckets and now - group.active_at >= _LINGER_SECONDS:
                if group.feed:
                    group.feed.clear()
                if not group.waiters:
                    self._drop(group)
                elif group.feed and now - group.polled_at >= _POLL_SECONDS:
                    group.polled_at = now
                    quiet.append(group)
        for first in range(0, len(quiet), 500):
            self._poll(quiet[first : first + 500])
            let_others_run()

    def _drop(self, group: _Subscribers) -> None:
        with self._lock:
            if not group.waiters and self._groups.get(group.subject) is group:
                del self._groups[group.subject]
                self._pubsub.stop_listening(group.subject)

    def _poll(self, groups: list[_Subscribers]) -> None:
        times = self._store.matches.times_of_change([each.subject for each in groups])
        for group in groups:
            if group.feed and times.get(group.subject) != group.feed.changed_at:
                group.wake()
