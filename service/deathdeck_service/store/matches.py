"""Reads matches, and stores each change to one atomically."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import wraps
from typing import NamedTuple, ParamSpec, TypeVar

import redis

from deathdeck import Result
from deathdeck_service.clock import now_ms
from deathdeck_service.store import keyspace
from deathdeck_service.store.append_only import ask_for_rewrite
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.errors import REDIS_ERRORS, Damaged, is_wrong_type
from deathdeck_service.store.scripts import Script
from deathdeck_service.store.transaction import Transaction
from deathdeck_service.store.values.apps import WEBHOOK, PendingWebhook
from deathdeck_service.store.values.matches import (
    ENTRY,
    JOIN_CODE,
    MATCH,
    RECEIPT,
    RESULT,
    UPTIME,
    LogEntry,
    Receipt,
    StoredMatch,
)
from deathdeck_service.store.values.players import FACT, Fact

RECEIPT_MS = 25 * 3600 * 1000
_OUTBOX_MS = 7 * 24 * 3600 * 1000
_TELLING_MS = 1000
"""How long a fact is left to whoever committed it, before a worker takes it up."""

_CLEAR_FIELD = Script.load("delete_field_if")


class MatchIndex(NamedTuple):
    """Where a match is found other than by its id."""

    match_id: str
    app: str | None
    created_at: int
    join_code_hash: str | None

    @property
    def listing(self) -> str:
        return f"{self.created_at:013}-{self.match_id}"

    def reindex(self, transaction: Transaction, facets: list[str] | None) -> None:
        if self.app is not None and facets is not None:
            where = self.match_id[0], self.app
            transaction.reindex(
                keyspace.index(*where), keyspace.facets(*where), self.listing, facets
            )


@dataclass
class Write:
    """One new version of one match."""

    index: MatchIndex
    version: int
    follows: int
    """When the version before was made; 0 for the first."""
    state: StoredMatch
    entry: LogEntry
    keep_ms: int
    live: bool
    joinable: bool
    due_at: int | None
    facets: list[str] | None
    """`None` leaves the match filed as it is."""
    old_code_hash: str | None
    """Of the join code that this version replaces."""
    result: tuple[int, Result] | None = None
    webhooks: list[PendingWebhook] = field(default_factory=list)
    fact: Fact | None = None
    mentioned: Sequence[str] = ()
    """The players whose names this version may bring into the match."""
    pulse: bool = False
    """Whether outages must be noted from now on, for a turn clock."""


class NewReceipt(NamedTuple):
    key_hash: str
    value: Receipt
    apart: bool
    """Kept under a key of its own rather than with the match."""


Arguments = ParamSpec("Arguments")
Found = TypeVar("Found")


def _whole(use: Callable[Arguments, Found]) -> Callable[Arguments, Found]:
    """Tells a match's own damage from a fault of Redis."""

    @wraps(use)
    def checked(*arguments: Arguments.args, **options: Arguments.kwargs) -> Found:
        try:
            return use(*arguments, **options)
        except redis.ResponseError as error:
            if is_wrong_type(error):
                raise Damaged from error
            raise

    return checked


class MatchStore:
    def __init__(self, connection: RedisConnection) -> None:
        self._redis = connection

    def load(self, match_id: str) -> StoredMatch | None:
        return self.load_with_receipt(match_id, None)[0]

    @_whole
    def load_with_receipt(
        self, match_id: str, key_hash: str | None
    ) -> tuple[StoredMatch | None, Receipt | None]:
        """Both are read at the same instant, and neither can be lost in a failover."""
        fields = ("state", "unconfirmed", f"receipt:{key_hash}")
        state, unconfirmed, receipt = self._redis.client.hmget(keyspace.match(match_id), fields)
        if unconfirmed:
            self._confirm(match_id, unconfirmed)
        return MATCH.decode_if_any(state), RECEIPT.decode_if_any(receipt)

    def _confirm(self, match_id: str, mark: bytes) -> None:
        """For a change whose writer is still waiting for the replicas, or has given up."""
        self._redis.confirm(keyspace.match(match_id))
        self._clear(match_id, mark)

    def _clear(self, match_id: str, mark: bytes | str) -> None:
        with suppress(*REDIS_ERRORS):  # or the next reader does it
            self._redis.run(_CLEAR_FIELD, [keyspace.match(match_id)], "unconfirmed", mark)

    def load_many(self, match_ids: list[str]) -> list[StoredMatch | Damaged | None]:
        found: list[StoredMatch | Damaged | None] = []
        for state in self._fields(match_ids, "state"):
            try:
                found.append(state if isinstance(state, Damaged) else MATCH.decode_if_any(state))
            except Damaged as damage:
                found.append(damage)
        return found

    def times_of_change(self, match_ids: list[str]) -> list[bytes | Damaged | None]:
        return self._fields(match_ids, "changed_at")

    def _fields(self, match_ids: list[str], name: str) -> list[bytes | Damaged | None]:
        pipeline = self._redis.pipeline()
        for match_id in match_ids:
            pipeline.hmget(keyspace.match(match_id), (name, "unconfirmed"))
        replies = pipeline.execute(raise_on_error=False)
        for match_id, reply in zip(match_ids, replies, strict=True):
            if not isinstance(reply, Exception):
                if reply[1] and name == "state":
                    self._confirm(match_id, reply[1])
            elif not is_wrong_type(reply):
                raise reply
        return [Damaged() if isinstance(reply, Exception) else reply[0] for reply in replies]

    @_whole
    def entries(self, match_id: str, first: int, last: int) -> list[LogEntry]:
        """The log from version `first` through `last`."""
        if first > last:
            return []
        stored = self._redis.client.lrange(keyspace.log(match_id), first - 1, last - 1)
        return [ENTRY.decode(entry) for entry in stored]

    def results(self, match_id: str, deals: int) -> list[Result]:
        fields = [f"result:{deal}" for deal in range(1, deals + 1)]
        stored = self._redis.client.hmget(keyspace.match(match_id), fields) if fields else []
        return [RESULT.decode(result) for result in stored if result]

    def find_join_code(self, bucket: str, code_hash: str) -> str | None:
        stored = self._redis.client.get(keyspace.join_code(bucket, code_hash))
        return None if stored is None else JOIN_CODE.decode(stored)["match_id"]

    def receipt_apart(self, bucket: str, key_hash: str) -> Receipt | None:
        key = keyspace.receipt(bucket, key_hash)
        stored = self._redis.client.hget(key, "receipt")
        if stored:
            self._redis.confirm(key)
        return RECEIPT.decode_if_any(stored)

    def copy_receipt(self, bucket: str, receipt: NewReceipt) -> None:
        transaction = Transaction(self._redis, frees=True)
        keep_apart(transaction, bucket, receipt)
        transaction.commit()

    @_whole
    def commit(self, write: Write, receipt: NewReceipt | None, also: Write | None = None) -> bool:
        """Stores all or nothing. False if the version has moved or the receipt exists.

        `also` is a new match in the same bucket.
        """
        transaction, match_id = Transaction(self._redis), write.index.match_id
        match, bucket, first = keyspace.match(match_id), match_id[0], write.version == 1
        transaction.expect(None if first else b"%d" % (write.version - 1), "HGET", match, "version")
        # The time too, since after a restore another change can have the same version.
        transaction.expect(None if first else b"%d" % write.follows, "HGET", match, "changed_at")
        if (first or write.old_code_hash) and write.index.join_code_hash:
            transaction.expect(
                b"0", "EXISTS", keyspace.join_code(bucket, write.index.join_code_hash)
            )
        mark = os.urandom(6).hex() if self._redis.has_replicas(match) else None
        writes = [write, also] if also else [write]
        for each in writes:
            if mark:
                transaction.write("HSET", keyspace.match(each.index.match_id), "unconfirmed", mark)
            _add_version(transaction, each)
        if receipt and receipt.apart:
            keep_apart(transaction, bucket, receipt)
        elif receipt:
            field = f"receipt:{receipt.key_hash}"
            transaction.expect(None, "HGET", match, field)
            transaction.write("HSET", match, field, RECEIPT.encode(receipt.value))
        transaction.write("SPUBLISH", keyspace.news(match_id), "")
        stored = transaction.commit()
        for each in writes if stored and mark else ():
            self._clear(each.index.match_id, str(mark))
        return stored

    def delete(self, index: MatchIndex, fact: Fact | None = None) -> None:
        transaction, match_id = Transaction(self._redis, frees=True), index.match_id
        bucket, write = match_id[0], transaction.write
        _keep_fact(transaction, bucket, fact)
        write("UNLINK", keyspace.match(match_id))
        write("UNLINK", keyspace.log(match_id))
        write("ZREM", keyspace.due(bucket), match_id)
        write("ZREM", keyspace.late(bucket), match_id)
        write("ZREM", keyspace.live(bucket, index.app or keyspace.NO_APP), match_id)
        if index.join_code_hash:
            write("UNLINK", keyspace.join_code(bucket, index.join_code_hash))
        if index.app:
            write("ZREM", keyspace.listed(bucket, index.app), index.listing)
        write("SPUBLISH", keyspace.news(match_id), "")
        index.reindex(transaction, [])
        ask_for_rewrite(transaction, bucket)
        transaction.commit()


def keep_apart(transaction: Transaction, bucket: str, receipt: NewReceipt) -> None:
    key = keyspace.receipt(bucket, receipt.key_hash)
    transaction.expect(None, "HGET", key, "receipt")
    transaction.write("HSET", key, "receipt", RECEIPT.encode(receipt.value))
    transaction.write("PEXPIRE", key, RECEIPT_MS)


def _keep_fact(transaction: Transaction, bucket: str, fact: Fact | None) -> None:
    if fact:
        transaction.write("ZADD", keyspace.facts(bucket), now_ms() + _TELLING_MS, FACT.encode(fact))


def _add_version(transaction: Transaction, new: Write) -> None:
    index, now, write = new.index, now_ms(), transaction.write
    match_id, bucket = index.match_id, index.match_id[0]
    match, log = keyspace.match(match_id), keyspace.log(match_id)
    head = ("version", new.version, "changed_at", new.entry["at"])
    write("HSET", match, *head, "state", MATCH.encode(new.state))
    write("RPUSH", log, ENTRY.encode(new.entry))
    write("PEXPIRE", match, new.keep_ms)
    # A moment longer, so that a match which can be read always has its log.
    write("PEXPIRE", log, new.keep_ms + 1000)
    if new.due_at is None:
        write("ZREM", keyspace.due(bucket), match_id)
    else:
        write("ZADD", keyspace.due(bucket), new.due_at, match_id)
    write("ZREM", keyspace.late(bucket), match_id)
    if new.pulse:
        write("SET", keyspace.uptime(bucket), UPTIME.encode({"pulse": now, "outages": []}), "NX")
    if new.result:
        write("HSET", match, f"result:{new.result[0]}", RESULT.encode(new.result[1]))
    if index.join_code_hash and (new.joinable or not new.live):
        code = keyspace.join_code(bucket, index.join_code_hash)
        write("SET", code, JOIN_CODE.encode({"match_id": match_id}), "PX", new.keep_ms)
    if new.old_code_hash:
        write("UNLINK", keyspace.join_code(bucket, new.old_code_hash))
    for webhook in new.webhooks:
        write("ZADD", keyspace.outbox(bucket), now, WEBHOOK.encode(webhook))
        write("PEXPIRE", keyspace.outbox(bucket), _OUTBOX_MS)
    for player_id in new.mentioned:
        write("ZADD", keyspace.mentions(bucket), 0, f"{player_id} {match_id}")
    _keep_fact(transaction, bucket, new.fact)
    _count_for_its_app(transaction, new, now)
    index.reindex(transaction, new.facets)


def _count_for_its_app(transaction: Transaction, new: Write, now: int) -> None:
    index, bucket, write = new.index, new.index.match_id[0], transaction.write
    live = keyspace.live(bucket, index.app or keyspace.NO_APP)
    if not new.live:
        write("ZREM", live, index.match_id)
    else:
        write("ZADD", live, now + new.keep_ms, index.match_id)
        for when in ("NX", "GT") if index.app is None else ():  # nobody tidies up without an app
            write("PEXPIRE", live, new.keep_ms, when)
    if new.version == 1:
        write("ZREMRANGEBYSCORE", live, 0, now)
        if index.app:
            write("ZADD", keyspace.listed(bucket, index.app), 0, index.listing)
