"""A pool of Redis connections that serves requests in the order in which they arrived."""

import heapq
import threading
import time
from contextvars import ContextVar
from dataclasses import dataclass, field
from queue import Empty, Full
from typing import Any

import redis

MAX_WAIT_SECONDS = 20
_IN_USE_SECONDS = 0.02
request_arrived_at = ContextVar("request_arrived_at", default=0.0)
"""Orders the waiting calls, so a request keeps its place for all of them. Loops go first."""


@dataclass(order=True)
class _Waiter:
    arrived_at: float
    served: threading.Event = field(compare=False, default_factory=threading.Event)
    connection: Any = field(compare=False, default=None)


class _FairQueue:
    """Hands a released connection straight to the first waiter.

    With the standard queue, a new caller can take it first, and under gevent the waiters starve.
    """

    def __init__(self, size: int) -> None:
        self.queue: list[Any] = []
        """The idle connections. redis-py reads it by this name."""
        self._size, self._lock = size, threading.Lock()
        self._waiters: list[_Waiter] = []
        self._answered_at = 0.0

    def put_nowait(self, connection: Any) -> None:
        if connection is not None and connection.is_connected:
            self._answered_at = connection.answered_at = time.monotonic()
        with self._lock:
            if self._waiters:
                waiter = heapq.heappop(self._waiters)
                waiter.connection = connection
                waiter.served.set()
            elif len(self.queue) < self._size:
                self.queue.append(connection)
            else:
                raise Full

    def get(self, block: bool, timeout: float) -> Any:
        """Takes a connection. It waits for as long as Redis goes on serving the calls ahead."""
        with self._lock:
            if self.queue:
                return self.queue.pop()
            waiter, until = _Waiter(request_arrived_at.get()), time.monotonic() + MAX_WAIT_SECONDS
            heapq.heappush(self._waiters, waiter)
        while not waiter.served.wait(timeout):
            with self._lock:
                in_time = time.monotonic() < min(until, self._answered_at + timeout)
                if not in_time and not waiter.served.is_set():
                    self._waiters = sorted(w for w in self._waiters if w is not waiter)
                    raise Empty
        return waiter.connection


class FairPool(redis.BlockingConnectionPool):
    def __init__(self, **options: Any) -> None:
        super().__init__(queue_class=_FairQueue, **options)  # type: ignore[no-untyped-call]

    def ensure_connection(self, connection: Any) -> None:
        """Probes a connection, unless it was just in use. A probe would cost 3% of a move."""
        in_use = time.monotonic() - getattr(connection, "answered_at", 0) < _IN_USE_SECONDS
        if not (in_use and connection.is_connected) or getattr(connection, "outdated", False):
            super().ensure_connection(connection)
