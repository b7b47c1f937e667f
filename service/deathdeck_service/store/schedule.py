"""Work that must happen even if a job is lost: bot turns, deadlines and webhooks.

An entry is never removed by whoever claims it, only put off. So a claim that comes to nothing
is simply made again.
"""

from collections.abc import Callable

from deathdeck_service.clock import now_ms
from deathdeck_service.store import keyspace
from deathdeck_service.store.link import Link
from deathdeck_service.store.values import WEBHOOK, PendingWebhook

_CLAIM = """#!lua flags=allow-oom
local members = redis.call('ZRANGE', KEYS[1], 0, ARGV[1], 'BYSCORE', 'LIMIT', 0, 50)
for _, member in ipairs(members) do redis.call('ZADD', KEYS[1], 'XX', ARGV[2], member) end
return members
"""
# Adds before it removes: while a Cluster moves the slot, an emptied key cannot be made again.
_REPLACE = """#!lua flags=allow-oom
if not redis.call('ZSCORE', KEYS[1], ARGV[1]) then return end
redis.call('ZADD', KEYS[1], ARGV[2], ARGV[3])
if ARGV[3] ~= ARGV[1] then redis.call('ZREM', KEYS[1], ARGV[1]) end
"""


class Schedule:
    def __init__(self, link: Link) -> None:
        self._link = link

    def claim_matches(self, lease_ms: int) -> list[str]:
        return [match_id for _, match_id in self._claim(keyspace.due, lease_ms)]

    def claim_webhooks(self, lease_ms: int) -> list[tuple[str, str]]:
        """Each webhook's bucket, and the webhook as it is stored."""
        return self._claim(keyspace.outbox, lease_ms)

    def _claim(self, key: Callable[[str], str], lease_ms: int) -> list[tuple[str, str]]:
        now = now_ms()
        return [
            (bucket, member.decode())
            for bucket, count in zip(keyspace.BUCKETS, self._counts(key, now), strict=True)
            if count
            for member in self._link.run(_CLAIM, [key(bucket)], now, now + lease_ms)
        ]

    def _counts(self, key: Callable[[str], str], until: int | str) -> list[int]:
        pipeline = self._link.pipeline()
        for bucket in keyspace.BUCKETS:
            pipeline.zcount(key(bucket), 0, until)
        return list(pipeline.execute())

    def forget_match(self, match_id: str) -> None:
        self._link.client.zrem(keyspace.due(match_id[0]), match_id)

    def forget_webhook(self, bucket: str, stored: str) -> None:
        self._link.client.zrem(keyspace.outbox(bucket), stored)

    def retry_webhook(self, bucket: str, stored: str, webhook: PendingWebhook, at: int) -> None:
        self._link.run(_REPLACE, [keyspace.outbox(bucket)], stored, at, WEBHOOK.encode(webhook))

    def overdue_matches(self, by_ms: int) -> int:
        return sum(self._counts(keyspace.due, now_ms() - by_ms))

    def pending_webhooks(self) -> int:
        return sum(self._counts(keyspace.outbox, "+inf"))
