"""Work that must happen even if a job is lost: bot turns, deadlines, outboxes and seeks.

An entry is never removed by whoever claims it, only put off. So a claim that comes to nothing
is simply made again.
"""

from collections.abc import Callable

from deathdeck_service.clock import now_ms
from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.scripts import Script

_CLAIM = Script("""#!lua flags=allow-oom
local found = redis.call('ZRANGE', KEYS[1], 0, ARGV[1], 'BYSCORE', 'LIMIT', 0, 50, 'WITHSCORES')
local members = {}
for n = 1, #found, 2 do
  redis.call('ZADD', KEYS[1], 'XX', ARGV[2], found[n])
  if KEYS[2] then redis.call('ZADD', KEYS[2], 'NX', found[n + 1], found[n]) end
  table.insert(members, found[n])
end
return members
""")
_PUT_OFF = Script("""#!lua flags=allow-oom
if redis.call('HGET', KEYS[1], 'version') ~= ARGV[2] then return end
redis.call('ZADD', KEYS[2], 'XX', ARGV[3], ARGV[1])
if ARGV[4] == 'excused' then redis.call('ZREM', KEYS[3], ARGV[1]) end
""")
_OVERDUE = Script("""#!lua flags=allow-oom
local count = redis.call('ZCOUNT', KEYS[1], 0, ARGV[1])
for _, id in ipairs(redis.call('ZRANGE', KEYS[2], 0, ARGV[1], 'BYSCORE', 'LIMIT', 0, 1000)) do
  local due = redis.call('ZSCORE', KEYS[1], id)
  -- The release of format 1 leaves its matches in this set.
  if not due then redis.call('ZREM', KEYS[2], id)
  elseif tonumber(due) > tonumber(ARGV[1]) then count = count + 1 end
end
return count
""")


class Schedule:
    def __init__(self, connection: RedisConnection) -> None:
        self._redis = connection

    def claim_matches(self, buckets: str, lease_ms: int) -> list[str]:
        claimed = self._claim(buckets, lease_ms, keyspace.due, keyspace.late)
        return [match_id for ids in claimed.values() for match_id in ids]

    def claim_outbox(self, buckets: str, lease_ms: int) -> dict[str, list[str]]:
        """By bucket, the entries as they are stored."""
        return self._claim(buckets, lease_ms, keyspace.outbox)

    def claim_facts(self, buckets: str, lease_ms: int) -> dict[str, list[str]]:
        return self._claim(buckets, lease_ms, keyspace.facts)

    def clear_fact(self, bucket: str, stored: str) -> None:
        self._redis.client.zrem(keyspace.facts(bucket), stored)

    def untold_facts(self) -> tuple[int, int | None]:
        """How many there are, and when the first falls due."""
        return self._backlog(keyspace.facts)

    def claim_departures(self, buckets: str, lease_ms: int) -> list[tuple[str, str | None]]:
        """Each player's id and app."""
        claimed = self._claim(buckets, lease_ms, keyspace.departures).values()
        pairs = (member.split() for members in claimed for member in members)
        return [(player_id, None if app == keyspace.NO_APP else app) for player_id, app in pairs]

    def claim_seeks(self, app: str | None, lease_ms: int) -> list[str]:
        now, key = now_ms(), keyspace.seeks_due(app or keyspace.NO_APP)
        return [member.decode() for member in self._redis.write(_CLAIM, [key], now, now + lease_ms)]

    def _claim(
        self, buckets: str, lease_ms: int, *keys: Callable[[str], str]
    ) -> dict[str, list[str]]:
        now, claimed = now_ms(), {}
        for bucket, count in zip(buckets, self._counts(buckets, keys[0], now), strict=True):
            if count:
                found = self._redis.write(
                    _CLAIM, [key(bucket) for key in keys], now, now + lease_ms
                )
                claimed[bucket] = [member.decode(errors="replace") for member in found]
        return claimed

    def _counts(self, buckets: str, key: Callable[[str], str], until: int | str) -> list[int]:
        pipeline = self._redis.pipeline()
        for bucket in buckets:
            pipeline.zcount(key(bucket), 0, until)
        return list(pipeline.execute())

    def put_off(self, match_id: str, version: int, until: int, *, excused: bool) -> None:
        """Unless the match has changed. An `excused` one is not overdue until then."""
        keys = [keyspace.match(match_id), keyspace.due(match_id[0]), keyspace.late(match_id[0])]
        self._redis.run(_PUT_OFF, keys, match_id, version, until, "excused" if excused else "")

    def excuse(self, match_id: str) -> None:
        """It is where it should be, and so is not overdue."""
        self._redis.client.zrem(keyspace.late(match_id[0]), match_id)

    def forget_match(self, match_id: str) -> None:
        self._redis.client.zrem(keyspace.due(match_id[0]), match_id)
        self.excuse(match_id)

    def clear_outbox(self, bucket: str, entries: list[str]) -> None:
        if entries:
            self._redis.client.zrem(keyspace.outbox(bucket), *entries)

    def overdue_matches(self, by_ms: int) -> int:
        """Counted from when each fell due, however often it has been claimed since."""
        before = now_ms() - by_ms
        return sum(
            self._redis.run(_OVERDUE, [keyspace.due(bucket), keyspace.late(bucket)], before)
            for bucket in keyspace.BUCKETS
        )

    def unsorted_webhooks(self) -> tuple[int, int | None]:
        """How many the outboxes hold, and when the first fell due."""
        return self._backlog(keyspace.outbox)

    def _backlog(self, key: Callable[[str], str]) -> tuple[int, int | None]:
        pipeline = self._redis.pipeline()
        for bucket in keyspace.BUCKETS:
            pipeline.zcard(key(bucket))
            pipeline.zrange(key(bucket), 0, 0, withscores=True)
        answers = pipeline.execute()
        times = [int(at) for first in answers[1::2] for _, at in first]
        return sum(answers[::2]), min(times, default=None)
