"""The receipts of idempotency keys. A move's is kept with its match, and others stand alone."""

from contextlib import suppress
from typing import NamedTuple

from deathdeck_service.models.log import RECEIPT, Receipt
from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.errors import REDIS_ERRORS
from deathdeck_service.store.transaction import Transaction

RECEIPT_MS = 25 * 3600 * 1000


class NewReceipt(NamedTuple):
    key_hash: str
    value: Receipt
    standalone: bool = True

    def add_to(self, transaction: Transaction, subject: str) -> None:
        """Adds it in the slot of a match's or a player's id. The transaction fails if it exists."""
        key, field = keyspace.match(subject), f"receipt:{self.key_hash}"
        if self.standalone:
            key, field = keyspace.receipt(subject[0], self.key_hash), "receipt"
        transaction.expect(None, "HGET", key, field)
        transaction.write("HSET", key, field, RECEIPT.encode(self.value))
        if self.standalone:
            transaction.write("PEXPIRE", key, RECEIPT_MS)


class Receipts:
    def __init__(self, connection: RedisConnection) -> None:
        self._redis = connection

    def find(self, key_hash: str, *buckets: str) -> Receipt | None:
        for key in dict.fromkeys(keyspace.receipt(bucket, key_hash) for bucket in buckets):
            if stored := self._redis.client.hget(key, "receipt"):
                self._redis.confirm(key)
                return RECEIPT.decode(stored)
        return None

    def copy(self, receipt: NewReceipt, bucket: str) -> None:
        """Copies a receipt to its key's bucket, so that reuse with another request is noticed."""
        transaction = Transaction(self._redis, allow_oom=True)
        receipt.add_to(transaction, bucket)
        with suppress(*REDIS_ERRORS):
            transaction.commit()
