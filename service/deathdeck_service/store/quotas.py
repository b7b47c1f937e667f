"""Counts what a player does against a cap, in a sorted set of the things counted, by time."""

from deathdeck_service.clock import now_ms
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.scripts import Script

_TAKE = Script("take_place")


class Quotas:
    def __init__(self, connection: RedisConnection) -> None:
        self._redis = connection

    def take(self, key: str, member: str, limit: int, seconds: int) -> bool:
        """Counts the member for this long. False if the cap is reached."""
        now = now_ms()
        return bool(
            self._redis.run(_TAKE, [key], member, now, limit, seconds, now - seconds * 1000)
        )

    def taken(self, key: str) -> dict[str, float]:
        """The members, each with the time at which it was counted."""
        return {m.decode(): at for m, at in self._redis.client.zrange(key, 0, -1, withscores=True)}

    def release(self, key: str, *members: str) -> None:
        if members:
            self._redis.client.zrem(key, *members)
