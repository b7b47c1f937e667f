"""The cap on an app's unfinished matches, which lie in every bucket.

No script can count them all and add one. So a new match first joins a queue, and is then counted
together with those that were ahead of it, whether or not they have been stored yet.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress

from deathdeck_service.clock import now_ms
from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.errors import REDIS_ERRORS
from deathdeck_service.store.scripts import Script

_TIMEOUT_MS = 10_000
"""The place of a process that died is given up after this long."""
_JOIN = Script("admission_join")


class Admission:
    def __init__(self, connection: RedisConnection) -> None:
        self._redis = connection

    @contextmanager
    def counted(self, app: str, match_id: str) -> Iterator[int]:
        """Yields the number of the app's other unfinished matches. Store the new one within it."""
        key, now, ahead = keyspace.admitting(app), now_ms(), []
        with self._redis.ignore_shard_errors():
            ahead = self._redis.run(_JOIN, [key], match_id, now, now - _TIMEOUT_MS, _TIMEOUT_MS)
        try:
            yield self.live(app, {found.decode() for found in ahead} - {match_id})
        finally:
            with suppress(*REDIS_ERRORS):
                self._redis.client.zrem(key, match_id)

    def live(self, app: str, ahead: Collection[str] = ()) -> int:
        count = 0
        for buckets in self._redis.servers().values():
            with self._redis.ignore_shard_errors():
                count += self._count(app, buckets, [each for each in ahead if each[0] in buckets])
        return count

    def _count(self, app: str, buckets: str, ahead: list[str]) -> int:
        pipeline, now = self._redis.pipeline(), now_ms()
        for match_id in ahead:  # first, so that one stored meanwhile cannot be missed
            pipeline.zscore(keyspace.live(match_id[0], app), match_id)
        for bucket in buckets:
            pipeline.zcount(keyspace.live(bucket, app), now, "+inf")
        replies = pipeline.execute()
        return int(replies[: len(ahead)].count(None) + sum(replies[len(ahead) :]))
