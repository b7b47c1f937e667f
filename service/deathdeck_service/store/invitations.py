"""Counts a player's invitations against a cap, before each one's match is stored."""

from deathdeck_service.clock import now_ms
from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.scripts import Script

_TAKE = Script("take_place")


class Invitations:
    """An invitation is `<match id> <invitee's id>`, and `direction` is `sent` or `received`."""

    def __init__(self, connection: RedisConnection) -> None:
        self._redis = connection

    def take(
        self, player_id: str, direction: str, invitation: str, limit: int, seconds: int
    ) -> bool:
        key = keyspace.invitations(player_id, direction)
        return bool(self._redis.run(_TAKE, [key], invitation, now_ms(), limit, seconds, 0))

    def taken(self, player_id: str, direction: str) -> dict[str, float]:
        """The counted invitations, each with the time at which it was made."""
        key = keyspace.invitations(player_id, direction)
        return {i.decode(): at for i, at in self._redis.client.zrange(key, 0, -1, withscores=True)}

    def release(self, player_id: str, direction: str, *invitations: str) -> None:
        if invitations:
            self._redis.client.zrem(keyspace.invitations(player_id, direction), *invitations)
