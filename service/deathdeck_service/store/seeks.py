"""An app's seeks, which share a hash slot, so that several can be claimed in one step."""

import hashlib
from typing import NamedTuple

import orjson
from msgspec import to_builtins

from deathdeck_service.clock import now_ms
from deathdeck_service.models.log import RECEIPT, Receipt
from deathdeck_service.models.seeks import PAIRING, SEEK, Pairing, Seek
from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.keyspace import NO_APP
from deathdeck_service.store.leased_queue import LeasedQueue
from deathdeck_service.store.receipts import RECEIPT_MS, NewReceipt
from deathdeck_service.store.transaction import Transaction

MAX_WAITING = 10
"""How many seeks one player can have waiting."""
_SETTLED_MS = 3600 * 1000
_GRACE_MS = 1000
"""How long a step is left to the request that began it, before a worker takes it up."""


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
        times = seek.created_at, seek.expires_at, seek.bots_at is not None
        return cls(seek.rating, *times, seek.player_id, seek.id)

    @property
    def member(self) -> str:
        return orjson.dumps(self[1:]).decode()


def _pool_of(seek: Seek) -> str:
    terms = hashlib.sha256(orjson.dumps(to_builtins(seek.terms), option=orjson.OPT_SORT_KEYS))
    return keyspace.pool(seek.app or NO_APP, terms.hexdigest()[:20])


class Seeks:
    def __init__(self, connection: RedisConnection) -> None:
        self._redis = connection
        self.queue = LeasedQueue(
            connection, "seeks", keyspace.seeks_due, directory=keyspace.SEEKING_APPS, subject="id"
        )

    def load(self, app: str | None, seek_id: str) -> Seek | None:
        key = keyspace.seek(app or NO_APP, seek_id)
        seek = SEEK.decode_if_any(self._redis.client.get(key))
        if seek and seek.status != "waiting":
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
        """Stores a seek. False if the count of `others` has changed, or the receipt exists."""
        app, now = seek.app or NO_APP, now_ms()
        self.queue.register(app)
        transaction, own = Transaction(self._redis), keyspace.seeks_of(app, seek.player_id)
        transaction.expect(b"%d" % others, "SCARD", own)
        transaction.write("SET", keyspace.seek(app, seek.id), SEEK.encode(seek))
        transaction.write("SADD", own, seek.id)
        transaction.write("ZADD", _pool_of(seek), seek.rating, Waiting.of(seek).member)
        self.queue.add(transaction, app, seek.id, now + _GRACE_MS // 2)
        if receipt:
            key = keyspace.seek_receipt(app, receipt.key_hash)
            transaction.expect(None, "GET", key)
            transaction.write("SET", key, RECEIPT.encode(receipt.value), "PX", RECEIPT_MS)
        return transaction.commit()

    def neighbours(self, seek: Seek) -> list[Waiting]:
        """The nearest by rating on each side: enough for a table, however many are one player's."""
        pool, limit = _pool_of(seek), MAX_WAITING * seek.terms.seats
        pipeline = self._redis.pipeline()
        pipeline.zrangebyscore(pool, seek.rating, "+inf", 0, limit, withscores=True)
        pipeline.zrevrangebyscore(pool, f"({seek.rating}", "-inf", 0, limit, withscores=True)
        above, below = pipeline.execute()
        return [Waiting(int(rating), *orjson.loads(member)) for member, rating in above + below]

    def settle(
        self,
        seeks: list[Seek],
        pairing: Pairing | None = None,
        counts: dict[str, int] | None = None,
    ) -> bool:
        """Stores each with its last status, or none of them.

        False if one is no longer waiting, or if a player has not as many waiting as `counts` says.
        """
        transaction, app = Transaction(self._redis, allow_oom=True), seeks[0].app or NO_APP
        for player_id, count in (counts or {}).items():
            transaction.expect(b"%d" % count, "SCARD", keyspace.seeks_of(app, player_id))
        for seek in seeks:
            own = keyspace.seeks_of(app, seek.player_id)
            transaction.expect(b"1", "SISMEMBER", own, seek.id)
            transaction.write(
                "SET", keyspace.seek(app, seek.id), SEEK.encode(seek), "PX", _SETTLED_MS
            )
        if pairing:
            match_id = pairing.match_id
            transaction.write("SET", keyspace.pairing(app, match_id), PAIRING.encode(pairing))
            self.queue.add(transaction, app, match_id, now_ms() + _GRACE_MS)
        for seek in seeks:  # last: while a Cluster moves the slot, an emptied key cannot be made
            transaction.write("SREM", keyspace.seeks_of(app, seek.player_id), seek.id)
            transaction.write("ZREM", _pool_of(seek), Waiting.of(seek).member)
            self.queue.remove(transaction, app, seek.id)
        return transaction.commit()

    def pairing(self, app: str | None, match_id: str) -> Pairing | None:
        return PAIRING.decode_if_any(self._confirmed(keyspace.pairing(app or NO_APP, match_id)))

    def remove_pairing(self, app: str | None, match_id: str) -> None:
        transaction = Transaction(self._redis, allow_oom=True)
        transaction.write("UNLINK", keyspace.pairing(app or NO_APP, match_id))
        self.queue.remove(transaction, app or NO_APP, match_id)
        transaction.commit()
