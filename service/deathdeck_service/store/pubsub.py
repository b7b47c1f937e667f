"""Subscribes to changes of the matches and players that this process has readers for.

A message only says "look again". The stored log is the truth, so a lost message delays a reader
until the subscription is back, and loses nothing.
"""

import threading
import time
from collections.abc import Callable
from typing import Any

import redis

from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.errors import REDIS_ERRORS, log_errors

_QUIET_SECONDS = 2.0


class PubSub:
    """Calls `on_change` with the id of a subject that may have changed, and on subscribing."""

    def __init__(self, connection: RedisConnection, on_change: Callable[[str], None]) -> None:
        self._redis = connection
        self._on_change = on_change
        self._lock = threading.Lock()
        self._subscriptions: dict[str, _Subscription] = {}
        """By the buckets of its server."""

    def listen(self, subject: str) -> None:
        if not self._subscriptions:
            self.follow_slots()
        with self._lock:
            self._of(subject).add(subject)

    def stop_listening(self, subject: str) -> None:
        with self._lock:
            self._of(subject).remove(subject)

    def follow_slots(self) -> None:
        """Subscribes anew if a Cluster's slots have moved, or one of its primaries has changed."""
        servers = {buckets: name for name, buckets in self._redis.servers().items()}
        with self._lock:
            old = self._subscriptions
            if servers != {buckets: each.server for buckets, each in old.items()}:
                self._subscriptions = {
                    buckets: _Subscription(self._redis, name, buckets[0], self._on_change)
                    for buckets, name in servers.items()
                }
                for subscription in old.values():
                    subscription.closed = True
                    for subject in subscription.subjects:
                        self._of(subject).add(subject)

    def close(self) -> None:
        for subscription in self._subscriptions.values():
            subscription.closed = True

    def _of(self, subject: str) -> "_Subscription":
        return next(each for held, each in self._subscriptions.items() if subject[0] in held)


class _Subscription:
    """One connection to one server.

    redis-py's own PubSub would subscribe again with all channels in one command, which a Cluster
    refuses, and would make a request wait while it connects.
    """

    def __init__(
        self,
        redis_connection: RedisConnection,
        server: str,
        bucket: str,
        on_change: Callable[[str], None],
    ) -> None:
        self.server, self.closed = server, False
        self.subjects: set[str] = set()
        self._redis, self._bucket, self._on_change = redis_connection, bucket, on_change
        self._connection: Any = None
        self._sending = threading.RLock()
        self._started = False

    def add(self, subject: str) -> None:
        self.subjects.add(subject)
        self._send("SSUBSCRIBE", keyspace.channel(subject))
        if not self._started:
            self._started = True
            threading.Thread(target=self._listen, daemon=True).start()

    def remove(self, subject: str) -> None:
        self.subjects.discard(subject)
        self._send("SUNSUBSCRIBE", keyspace.channel(subject))

    def _send(self, *command: str) -> None:
        with self._sending:
            try:
                if self._connection is not None:
                    self._connection.send_command(*command)
            except REDIS_ERRORS:
                self._connection = None  # the listener reconnects

    def _listen(self) -> None:
        while not self.closed:
            with log_errors("lost the subscription to Redis"):
                pool = self._redis.server_of(keyspace.due(self._bucket)).connection_pool
                connection = pool.get_connection()
                try:
                    self._relay(connection)
                finally:
                    with self._sending:
                        self._connection = None
                    connection.disconnect()
                    pool.release(connection)
            time.sleep(0.1)

    def _relay(self, connection: Any) -> None:
        self._connection, pinged = connection, False
        for subject in list(self.subjects):
            self._send("SSUBSCRIBE", keyspace.channel(subject))
        while self._connection and not self.closed and not getattr(connection, "outdated", False):
            if connection.can_read(_QUIET_SECONDS):
                pinged = False
                self._dispatch(connection.read_response())
            elif pinged:
                raise redis.TimeoutError("The subscription has gone silent.")
            else:
                pinged = True
                self._send("PING")

    def _dispatch(self, message: list[Any] | bytes) -> None:
        if isinstance(message, list) and message[0] in (b"smessage", b"ssubscribe"):
            self._on_change(message[1].decode().rpartition(":")[2])
