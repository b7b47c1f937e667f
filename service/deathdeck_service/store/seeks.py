"""An app's seeks, which share a hash slot, so that several can be claimed in one step."""

import hashlib
from typing import NamedTuple

import orjson

from deathdeck_service.clock import now_ms
from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.keyspace import NO_APP
from deathdeck_service.store.matches import RECEIPT_MS, NewReceipt
from deathdeck_service.store.scripts import Script
from deathdeck_service.store.transaction import Transaction
from deathdeck_service.store.values.matches import RECEIPT, Receipt
from deathdeck_service.store.values.seeks import PAIRING, SEEK, Pairing, Seek

MOST_WAITING = 10
"""Of one player's seeks."""
_SETTLED_MS = 3600 * 1000
_GRACE_MS = 1000
"""How long a step is left to the request that began it, before a worker takes it up."""
_QUIET_MS = 60_000

_RETIRE = Script("""#!lua flags=allow-oom
if tonumber(redis.call('ZSCORE', KEYS[1], ARGV[1]) or 0) < tonumber(ARGV[2]) then
  redis.call('ZREM', KEYS[1], ARGV[1])
end
""")


class Waiting(NamedTuple):
    """All that pairing needs to know of a seek, which its member in the pool holds."""

    rating: int
    created_at: int
    expires_at: int
    takes_bots: bool
    player_id: str
    id: str

    @classmethod
    def of(cls, seek: Seek) -> "Waiting":
        times = seek["created_at"], seek["expires_at"], seek["bots_at"] is not None
        return cls(seek["rating"], *times, seek["player_id"], seek["id"])

    @property
    def member(self) -> str:
        return orjson.dumps(self[1:]).decode()


def _pool_of(seek: Seek) -> str:
    terms = hashlib.sha256(orjson.dumps(seek["terms"], option=orjson.OPT_SORT_KEYS))
    return keyspace.pool(seek["app"] or NO_APP, terms.hexdigest()[:20])


class Seeks:
    def __init__(self, connection: RedisConnection) -> None:
        self._redis = connection

    def load(self, app: str | None, seek_id: str) -> Seek | None:
        key = keyspace.seek(app or NO_APP, seek_id)
        seek = SEEK.decode_if_any(self._redis.client.get(key))
        if seek and seek["status"] != "waiting":
            self._redis.confirm(key)
        return seek

    def _confirmed(self, key: str) -> bytes | None:
        stored: bytes | None = self._redis.client.get(key)
        if stored:
            self._redis.confirm(key)
        return stored

    def receipt(self, app: str | None, key_hash: str) -> Receipt | None:
        key = keyspace.seek_receipt(app or NO_APP, key_hash)
        return RECEIPT.decode_if_any(self._confirmed(key))

    def waiting_of(self, app: str | None, player_id: str) -> list[str]:
        found = self._redis.client.smembers(keyspace.seeks_of(app or NO_APP, player_id))
        return sorted(seek_id.decode() for seek_id in found)

    def add(self, seek: Seek, others: int, receipt: NewReceipt | None) -> bool:
        """False unless the player still has that many `others`, and the receipt is new."""
        app, now = seek["app"] or NO_APP, now_ms()
        self._redis.client.zadd(keyspace.SEEKING_APPS, {app: now})
        change, own = Transaction(self._redis), keyspace.seeks_of(app, seek["player_id"])
        change.expect(b"%d" % others, "SCARD", own)
        change.write("SET", keyspace.seek(app, seek["id"]), SEEK.encode(seek))
        change.write("SADD", own, seek["id"])
        change.write("ZADD", _pool_of(seek), seek["rating"], Waiting.of(seek).member)
        change.write("ZADD", keyspace.seeks_due(app), now + _GRACE_MS // 2, seek["id"])
        if receipt:
            key = keyspace.seek_receipt(app, receipt.key_hash)
            change.expect(None, "GET", key)
            change.write("SET", key, RECEIPT.encode(receipt.value), "PX", RECEIPT_MS)
        return change.commit()

    def neighbours(self, seek: Seek) -> list[Waiting]:
        """The nearest by rating on each side: enough for a table, however many are one player's."""
        pool, most = _pool_of(seek), MOST_WAITING * seek["terms"]["seats"]
        pipeline = self._redis.pipeline()
        pipeline.zrangebyscore(pool, seek["rating"], "+inf", 0, most, withscores=True)
        pipeline.zrevrangebyscore(pool, f"({seek['rating']}", "-inf", 0, most, withscores=True)
        above, below = pipeline.execute()
        return [Waiting(int(rating), *orjson.loads(member)) for member, rating in above + below]

    def settle(self, seeks: list[Seek], pairing: Pairing | None = None) -> bool:
        """Stores each with its last status. False, for all, if one is no longer waiting."""
        change, app = Transaction(self._redis, frees=True), seeks[0]["app"] or NO_APP
        for seek in seeks:
            own = keyspace.seeks_of(app, seek["player_id"])
            change.expect(b"1", "SISMEMBER", own, seek["id"])
            change.write(
                "SET", keyspace.seek(app, seek["id"]), SEEK.encode(seek), "PX", _SETTLED_MS
            )
        if pairing:
            match_id = pairing["match_id"]
            change.write("SET", keyspace.pairing(app, match_id), PAIRING.encode(pairing))
            change.write("ZADD", keyspace.seeks_due(app), now_ms() + _GRACE_MS, match_id)
        for seek in seeks:  # last: while a Cluster moves the slot, an emptied key cannot be made
            change.write("SREM", keyspace.seeks_of(app, seek["player_id"]), seek["id"])
            change.write("ZREM", _pool_of(seek), Waiting.of(seek).member)
            change.write("ZREM", keyspace.seeks_due(app), seek["id"])
        return change.commit()

    def look_again(self, seek: Seek, at: int) -> None:
        self._redis.client.zadd(
            keyspace.seeks_due(seek["app"] or NO_APP), {seek["id"]: at}, xx=True
        )

    def pairing(self, app: str | None, match_id: str) -> Pairing | None:
        stored = self._confirmed(keyspace.pairing(app or NO_APP, match_id))
        return PAIRING.decode_if_any(stored)

    def done_with(self, app: str | None, due_id: str) -> None:
        """For a pairing whose match has been made, or an id that names nothing."""
        change = Transaction(self._redis, frees=True)
        change.write("UNLINK", keyspace.pairing(app or NO_APP, due_id))
        change.write("ZREM", keyspace.seeks_due(app or NO_APP), due_id)
        change.commit()

    def apps_with_work(self) -> list[str | None]:
        apps = self._redis.client.zrange(keyspace.SEEKING_APPS, 0, -1, withscores=True)
        pipeline, now = self._redis.pipeline(), now_ms()
        for app, _ in apps:
            pipeline.zrange(keyspace.seeks_due(app.decode()), 0, 0, withscores=True)
        found: list[str | None] = []
        for (app, latest), first in zip(apps, pipeline.execute(raise_on_error=False), strict=True):
            if not first and latest < now - _QUIET_MS:
                self._redis.run(_RETIRE, [keyspace.SEEKING_APPS], app, now - _QUIET_MS)
            elif first and not isinstance(first, Exception) and first[0][1] <= now:
                found.append(None if app.decode() == NO_APP else app.decode())
        return found
