"""Which matches hold a player's name, and taking it out of their logs."""

from collections.abc import Callable

from deathdeck_service.models.log import ENTRY, LogEntry
from deathdeck_service.models.match import HostedMatch
from deathdeck_service.store import keyspace
from deathdeck_service.store.append_only import request_rewrite
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.transaction import Transaction

_PAGE = 200


class MatchesByPlayer:
    def __init__(self, connection: RedisConnection) -> None:
        self._redis = connection

    def add(self, transaction: Transaction, hosted: HostedMatch) -> None:
        """Indexes the match's players in its own commit, so that none can be missed."""
        players, bucket = hosted.players(), hosted.id[0]
        for player_id in players:
            transaction.write(
                "ZADD", keyspace.matches_by_player(bucket), 0, f"{player_id} {hosted.id}"
            )
        if players and hosted.version == 1:
            self._prune(bucket, len(players))

    def some(self, player_id: str, bucket: str) -> list[str]:
        """A page of the player's match ids. Ask again once they are removed."""
        key = keyspace.matches_by_player(bucket)
        found = self._redis.client.zrangebylex(key, f"[{player_id} ", f"({player_id} ~", 0, _PAGE)
        return [member.decode().partition(" ")[2] for member in found]

    def remove(self, player_id: str, match_id: str) -> None:
        self._redis.client.zrem(keyspace.matches_by_player(match_id[0]), f"{player_id} {match_id}")

    def _prune(self, bucket: str, added: int) -> None:
        """Drops a few expired entries. Run for each new match, it keeps them to about a third."""
        client, key = self._redis.client, keyspace.matches_by_player(bucket)
        members = [member.decode() for member in client.zrandmember(key, 3 * added) or ()]
        pipeline = self._redis.pipeline()
        for member in members:
            pipeline.exists(keyspace.match(member.partition(" ")[2]))
        if gone := [m for m, found in zip(members, pipeline.execute(), strict=True) if not found]:
            client.zrem(key, *gone)

    def rewrite_log(self, player_id: str, match_id: str, edit: Callable[[LogEntry], None]) -> None:
        """Rewrites, with `edit`, each log entry that has the player's id in it."""
        key, start = keyspace.log(match_id), 0
        while page := self._redis.client.lrange(key, start, start + _PAGE - 1):
            found = {at: old for at, old in enumerate(page, start) if player_id.encode() in old}
            transaction = Transaction(self._redis, allow_oom=True)
            for at, old in found.items():
                entry = ENTRY.decode(old)
                edit(entry)
                transaction.expect(old, "LINDEX", key, str(at))
                transaction.write("LSET", key, at, ENTRY.encode(entry))
            request_rewrite(transaction, match_id[0])
            if not found or transaction.commit():
                start += _PAGE
