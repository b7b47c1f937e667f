"""Writes to one hash slot, made only if what was read beforehand still holds."""

import os
from collections.abc import Iterable

import orjson
import redis

from deathdeck_service.problems import Problem
from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.scripts import Script

TRIES = range(20)
"""For a loop that reads, decides and commits, and starts again if another got in first."""
_SCRIPTS = {allow_oom: Script("transaction", allow_oom=allow_oom) for allow_oom in (False, True)}


def contended() -> Problem:
    return Problem("unavailable", "Too many requests are changing the same thing at once.")


class Transaction:
    """Runs once, even if it is sent twice. With `allow_oom`, it runs in a full Redis too."""

    def __init__(self, connection: RedisConnection, *, allow_oom: bool = False) -> None:
        self._redis, self._script = connection, _SCRIPTS[allow_oom]
        self._guards: list[tuple[str, ...]] = []
        self._writes: list[tuple[str, ...]] = []
        self._blobs: list[bytes] = []
        self._indexes: list[tuple[str, ...]] = []

    def expect(self, reply: bytes | None, *read: str) -> None:
        self._guards.append(((reply or b"").decode(), *read))

    def write(self, *command: str | int | float) -> None:
        # Numbers go as text, since Redis 7.2.4 would write Lua's 100000000 as 1e+8.
        self._writes.append(tuple(map(str, command)))

    def write_blob(self, key: str, field: str, blob: bytes) -> None:
        """Sets a hash's field to bytes, which the plan's JSON could not hold."""
        self._blobs.append(blob)
        self.write("HSET", key, field)

    def reindex(self, index: str, facets_of: str, listing: str, facets: Iterable[str]) -> None:
        self._indexes.append((index, facets_of, listing, " ".join(facets)))

    def commit(self) -> bool:
        """True once the writes are stored, on the replicas too. False if a guard fails."""
        keys = [guard[2] for guard in self._guards] + [write[1] for write in self._writes]
        keys += [key for index in self._indexes for key in index[:2]]
        keys = [keyspace.done(keys[0], os.urandom(8).hex()), *dict.fromkeys(keys)]
        plan = {"guards": self._guards, "writes": self._writes, "indexes": self._indexes}
        arguments = orjson.dumps(plan), *self._blobs
        try:
            return bool(self._redis.write(self._script, keys, *arguments))
        except (redis.ConnectionError, redis.ReadOnlyError):
            return bool(self._redis.write(self._script, keys, *arguments))


def write_one(connection: RedisConnection, *command: str | int, allow_oom: bool = False) -> None:
    """Runs one command, and returns once it would survive a failover."""
    transaction = Transaction(connection, allow_oom=allow_oom)
    transaction.write(*command)
    transaction.commit()
