"""Numbers that every process shares: rate limits, and the workers' metrics."""

from collections.abc import Mapping

from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.scripts import Script

THINK_BUCKETS = ("0.001", "0.01", "0.05", "0.15", "0.5", "2.5", "+Inf")
"""Seconds: the bounds under which thinking times are tallied."""

_ADD = Script("count")


class Counters:
    def __init__(self, connection: RedisConnection, queue_connection: RedisConnection) -> None:
        self._redis = connection
        self._queue_redis = queue_connection
        """Holds the tallies, so that a job needs no shard of a Cluster but its own match's."""

    def add(self, subject: str, minute: int, amount: int) -> int:
        return int(self._redis.run(_ADD, [keyspace.counter(subject, minute)], amount))

    def tally(self, amounts: Mapping[str, int]) -> None:
        pipeline = self._queue_redis.pipeline()
        for name, amount in amounts.items():
            pipeline.hincrby(keyspace.WORKER_TALLIES, name, amount)
        pipeline.execute()

    def tallies(self) -> dict[str, int]:
        stored = self._queue_redis.client.hgetall(keyspace.WORKER_TALLIES)
        return {name.decode(): int(amount) for name, amount in stored.items()}
