"""Which matches hold a player's name, and taking it out of their logs."""

from collections.abc import Callable

from deathdeck_service.store import keyspace
from deathdeck_service.store.append_only import ask_for_rewrite
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.transaction import Transaction
from deathdeck_service.store.values.matches import ENTRY, LogEntry

_PAGE = 200


class Mentions:
    """A match's own commit notes them, so none can be missed."""

    def __init__(self, connection: RedisConnection) -> None:
        self._redis = connection

    def of(self, player_id: str, bucket: str) -> list[str]:
        """Some of the matches' ids. Ask again once they are forgotten."""
        key = keyspace.mentions(bucket)
        found = self._redis.client.zrangebylex(key, f"[{player_id} ", f"({player_id} ~", 0, _PAGE)
        return [member.decode().partition(" ")[2] for member in found]

    def forget(self, player_id: str, match_id: str) -> None:
        self._redis.client.zrem(keyspace.mentions(match_id[0]), f"{player_id} {match_id}")

    def tidy(self, bucket: str, added: int) -> None:
        """Run for each new match, this keeps those of expired matches to about a third."""
        client, key = self._redis.client, keyspace.mentions(bucket)
        members = [member.decode() for member in client.zrandmember(key, 3 * added) or ()]
        pipeline = self._redis.pipeline()
        for member in members:
            pipeline.exists(keyspace.match(member.partition(" ")[2]))
        if gone := [m for m, found in zip(members, pipeline.execute(), strict=True) if not found]:
            client.zrem(key, *gone)

    def rewrite_log(self, player_id: str, match_id: str, mend: Callable[[LogEntry], None]) -> None:
        """`mend` is given each entry that has the player's id in it."""
        key, start = keyspace.log(match_id), 0
        while page := self._redis.client.lrange(key, start, start + _PAGE - 1):
            found = {at: old for at, old in enumerate(page, start) if player_id.encode() in old}
            change = Transaction(self._redis, frees=True)
            for at, old in found.items():
                entry = ENTRY.decode(old)
                mend(entry)
                change.expect(old, "LINDEX", key, str(at))
                change.write("LSET", key, at, ENTRY.encode(entry))
            ask_for_rewrite(change, match_id[0])
            if not found or change.commit():
                start += _PAGE
