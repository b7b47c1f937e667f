"""Webhooks, in one queue for each receiver, so that a slow receiver delays only its own.

A receiver is one app's host. Its webhooks stay in its queue until it has accepted them.
"""

import hashlib
from typing import NamedTuple

from deathdeck_service.clock import now_ms
from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.scripts import Script
from deathdeck_service.store.values.apps import GONE_ENDPOINT

MOST_PENDING = 100_000
_KEPT_SECONDS = 7 * 24 * 3600
_GONE_SECONDS = 365 * 24 * 3600

# Each script has the receiver's queue and the set of receivers as its keys, and its name first.
_REINDEX = f"""
local first = redis.call('ZRANGE', KEYS[1], 0, 0, 'WITHSCORES')
if first[1] then redis.call('ZADD', KEYS[2], first[2], ARGV[1])
else redis.call('ZREM', KEYS[2], ARGV[1]) end
redis.call('EXPIRE', KEYS[1], '{_KEPT_SECONDS}')
"""
_ADD = Script(f"""#!lua flags=allow-oom
for n = 4, #ARGV do redis.call('ZADD', KEYS[1], 'NX', ARGV[2], ARGV[n]) end
local dropped = redis.call('ZREMRANGEBYRANK', KEYS[1], 0, ARGV[3])
{_REINDEX}
return dropped
""")
_CLAIM = Script(f"""#!lua flags=allow-oom
local members = redis.call('ZRANGE', KEYS[1], 0, ARGV[2], 'BYSCORE', 'LIMIT', 0, ARGV[4])
for _, member in ipairs(members) do redis.call('ZADD', KEYS[1], 'XX', ARGV[3], member) end
{_REINDEX}
return members
""")
# Adds before it removes: while a Cluster moves the slot, an emptied key cannot be made again.
_SETTLE = Script(f"""#!lua flags=allow-oom
if not redis.call('ZSCORE', KEYS[1], ARGV[2]) then return end
if ARGV[3] then redis.call('ZADD', KEYS[1], ARGV[3], ARGV[4]) end
if redis.call('ZREM', KEYS[1], ARGV[2]) == 1 and redis.call('EXISTS', KEYS[1]) == 0 then
  return redis.call('ZREM', KEYS[2], ARGV[1])
end
{_REINDEX}
""")


class Pending(NamedTuple):
    total: int
    due: int
    first_due_at: int | None


class Receivers:
    def __init__(self, connection: RedisConnection) -> None:
        self._redis = connection

    def add(self, receiver: str, webhooks: list[str]) -> int:
        """Returns how many older ones were dropped to make room."""
        keys = _keys(receiver)
        return int(self._redis.write(_ADD, keys, receiver, now_ms(), -MOST_PENDING - 1, *webhooks))

    def with_webhooks_due(self) -> list[str]:
        """The one that has waited longest comes first."""
        return [
            name.decode()
            for name in self._redis.client.zrangebyscore(keyspace.RECEIVERS, 0, now_ms())
        ]

    def claim(self, receiver: str, most: int, lease_ms: int) -> list[str]:
        now = now_ms()
        found = self._redis.run(_CLAIM, _keys(receiver), receiver, now, now + lease_ms, most)
        return [member.decode() for member in found]

    def forget(self, receiver: str, webhook: str) -> None:
        self._redis.run(_SETTLE, _keys(receiver), receiver, webhook)

    def retry(self, receiver: str, webhook: str, at: int, next_attempt: str) -> None:
        self._redis.run(_SETTLE, _keys(receiver), receiver, webhook, at, next_attempt)

    def pending(self) -> Pending:
        receivers = self._redis.client.zrange(keyspace.RECEIVERS, 0, -1, withscores=True)
        pipeline, now = self._redis.pipeline(), now_ms()
        for name, _ in receivers:
            pipeline.zcard(keyspace.webhooks_for(name.decode()))
            pipeline.zcount(keyspace.webhooks_for(name.decode()), 0, now)
        counts = pipeline.execute()
        return Pending(
            sum(counts[::2]), sum(counts[1::2]), int(receivers[0][1]) if receivers else None
        )

    def stop(self, app: str | None, url: str) -> None:
        gone = GONE_ENDPOINT.encode({"since": now_ms()})
        self._redis.client.set(_gone(app, url), gone, ex=_GONE_SECONDS)

    def is_stopped(self, app: str | None, url: str) -> bool:
        return bool(self._redis.client.exists(_gone(app, url)))

    def resume(self, app: str | None, url: str) -> None:
        self._redis.client.delete(_gone(app, url))


def _keys(receiver: str) -> list[str]:
    return [keyspace.webhooks_for(receiver), keyspace.RECEIVERS]


def _gone(app: str | None, url: str) -> str:
    return keyspace.gone(
        hashlib.sha256(f"{app or keyspace.NO_APP} {url}".encode()).hexdigest()[:32]
    )
