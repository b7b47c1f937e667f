"""Wakes the requests that wait for a match, from this process's one subscription.

A message only says "look again". The stored log is the truth, so a lost message delays a reader
until the subscription is back, and loses nothing.
"""

import threading
import time
from contextlib import suppress
from typing import Any

from deathdeck_service.logs import warn
from deathdeck_service.problems import Problem
from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import REDIS_ERRORS
from deathdeck_service.store.link import Link

_QUIET_SECONDS = 3.0


class Waiter:
    __slots__ = ("_bell", "_pubsub", "match_id")

    def __init__(self, pubsub: "PubSub", match_id: str) -> None:
        self._pubsub = pubsub
        # Held until it is rung. Far smaller than an Event, and there is one for each stream.
        self._bell = threading.Lock()
        self._bell.acquire()
        self.match_id = match_id

    def ring(self) -> None:
        with suppress(RuntimeError):  # rung already
            self._bell.release()

    def wait(self, seconds: float) -> bool:
        """True if the match may have changed since the last wait."""
        return self._pubsub.closing or self._bell.acquire(timeout=seconds)

    def close(self) -> None:
        self._pubsub.leave(self)


class PubSub:
    def __init__(self, link: Link, max_waiters: int) -> None:
        self._link = link
        self._max_waiters = max_waiters
        self._waiters: dict[str, set[Waiter]] = {}
        self._listening = False
        self.waiting = 0
        self.closing = False

    def join(self, match_id: str) -> Waiter:
        """Join before reading the match, or a change between the two would be missed."""
        if self.waiting >= self._max_waiters:
            raise Problem("unavailable", "Too many requests are waiting on this server.")
        if not self._listening:
            self._listening = True
            threading.Thread(target=self._listen, daemon=True).start()
        waiter = Waiter(self, match_id)
        self._waiters.setdefault(match_id, set()).add(waiter)
        self.waiting += 1
        return waiter

    def leave(self, waiter: Waiter) -> None:
        others = self._waiters.get(waiter.match_id, set())
        if waiter in others:
            others.remove(waiter)
            self.waiting -= 1
            if not others:
                del self._waiters[waiter.match_id]

    def close(self) -> None:
        """Tell every waiter to finish, because the process is stopping."""
        self.closing = True
        self._ring_all()

    def _ring(self, match_id: str) -> None:
        for waiter in list(self._waiters.get(match_id, ())):
            waiter.ring()

    def _ring_all(self) -> None:
        for match_id in list(self._waiters):
            self._ring(match_id)

    def _listen(self) -> None:
        while not self.closing:
            subscription = None
            try:
                subscription = self._link.client.pubsub()
                subscription.subscribe(keyspace.NEWS_CHANNEL)
                self._relay(subscription)
            except Exception as error:  # whatever it was, waiters depend on this loop
                warn("lost the subscription to Redis", error)
                time.sleep(0.5)
            finally:
                if subscription is not None:
                    with suppress(*REDIS_ERRORS):
                        subscription.close()

    def _relay(self, subscription: Any) -> None:
        """Returns if the connection has gone silent."""
        pinged = False
        while not self.closing:
            message = subscription.get_message(timeout=_QUIET_SECONDS)
            if message is None:
                if pinged:
                    return
                subscription.ping()
            elif message["type"] == "message":
                self._ring(message["data"].decode())
            elif message["type"] == "subscribe":
                self._ring_all()
            pinged = message is None
