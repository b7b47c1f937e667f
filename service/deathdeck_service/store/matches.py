"""Reads matches, and adds their versions to a transaction."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from typing import NamedTuple

import redis

from deathdeck import Result
from deathdeck_service.clock import now_ms
from deathdeck_service.models.codec import Damaged
from deathdeck_service.models.log import (
    ENTRY,
    JOIN_CODE,
    RECEIPT,
    RESULT,
    JoinCode,
    LogEntry,
    Receipt,
)
from deathdeck_service.models.match import MATCH, HostedMatch, MatchIndex, no_such_match
from deathdeck_service.models.packed import CHUNK, CHUNK_VERSIONS, decompress
from deathdeck_service.store import keyspace
from deathdeck_service.store.append_only import request_rewrite
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.errors import REDIS_ERRORS, is_wrong_type
from deathdeck_service.store.rating_changes import rating_changes
from deathdeck_service.store.scripts import Script
from deathdeck_service.store.transaction import Transaction
from deathdeck_service.store.uptime import Uptime

_DELETE_FIELD_IF, _READ_LOG = Script("delete_field_if"), Script("log_read")


class Loaded(NamedTuple):
    hosted: HostedMatch
    receipt: Receipt | None


@contextmanager
def _wrong_type_as_damaged() -> Iterator[None]:
    try:
        yield
    except redis.ResponseError as error:
        if is_wrong_type(error):
            raise Damaged from error
        raise


def _decode_state(stored: bytes) -> HostedMatch:
    return MATCH.decode(stored if stored.startswith(b"{") else decompress(stored))


class MatchStore:
    """Reads and commits matches. Nothing that it returns can still be lost in a failover."""

    def __init__(self, connection: RedisConnection, uptime: Uptime) -> None:
        self._redis, self._uptime = connection, uptime

    def find(self, match_id: str) -> HostedMatch | None:
        return self._read(match_id, None)[0]

    def load(self, match_id: str, key_hash: str | None = None) -> Loaded:
        """The match and the receipt of an idempotency key, as they were at one instant."""
        hosted, receipt = self._read(match_id, key_hash)
        if hosted is None:
            raise no_such_match()
        return Loaded(hosted, RECEIPT.decode_if_any(receipt))

    def _read(self, match_id: str, key_hash: str | None) -> tuple[HostedMatch | None, bytes | None]:
        fields = ("state", "unconfirmed", f"receipt:{key_hash}")
        with _wrong_type_as_damaged():
            state, mark, receipt = self._redis.client.hmget(keyspace.match(match_id), fields)
        hosted = self._decode(match_id, state, mark)
        if hosted and hosted.rated and hosted.status == "finished" and not hosted.voided:
            changes = rating_changes(self._redis, hosted.app, {match_id: hosted.match.game})
            hosted.rating_changes = changes.get(match_id, {})
        return hosted, receipt

    def _decode(self, match_id: str, state: bytes | None, mark: bytes | None) -> HostedMatch | None:
        if mark:  # its writer is still waiting for the replicas, or has given up
            self._redis.confirm(keyspace.match(match_id))
            self._clear_mark(match_id, mark)
        hosted = _decode_state(state) if state is not None else None
        if hosted:
            hosted.outages = self._uptime.known_outages(match_id[0])
        return hosted

    def _clear_mark(self, match_id: str, mark: bytes | str) -> None:
        with suppress(*REDIS_ERRORS):  # or the next reader does it
            self._redis.run(_DELETE_FIELD_IF, [keyspace.match(match_id)], "unconfirmed", mark)

    def find_many(self, match_ids: list[str]) -> dict[str, HostedMatch | None]:
        """Returns matches by id, leaving out those that are damaged."""
        found = {}
        for match_id, reply in self._fields(match_ids, "state", "unconfirmed").items():
            with suppress(Damaged):
                found[match_id] = self._decode(match_id, *reply)
        return found

    def times_of_change(self, match_ids: list[str]) -> dict[str, int]:
        return {m: int(at or 0) for m, (at,) in self._fields(match_ids, "changed_at").items()}

    def _fields(self, match_ids: list[str], *names: str) -> dict[str, list[bytes | None]]:
        pipeline = self._redis.pipeline()
        for match_id in match_ids:
            pipeline.hmget(keyspace.match(match_id), names)
        replies = dict(zip(match_ids, pipeline.execute(raise_on_error=False), strict=True))
        for reply in replies.values():
            if isinstance(reply, Exception) and not is_wrong_type(reply):
                raise reply
        return {m: reply for m, reply in replies.items() if not isinstance(reply, Exception)}

    def entries(self, match_id: str, first: int, last: int) -> list[LogEntry]:
        """The log from version `first` through `last`."""
        keys = keyspace.match(match_id), keyspace.log(match_id)
        with _wrong_type_as_damaged():
            packed, stored = self._redis.run(_READ_LOG, keys, first, last)
        return [*self._unpack(match_id, first, min(last, packed)), *map(ENTRY.decode, stored)]

    def _unpack(self, match_id: str, first: int, last: int) -> Iterator[LogEntry]:
        while first <= last:
            number, skipped = divmod(first - 1, CHUNK_VERSIONS)
            state, chunk = self._redis.client.hmget(
                keyspace.match(match_id), "state", f"log:{number}"
            )
            if state is None:
                raise no_such_match()
            replayed = CHUNK.decode(decompress(chunk or b"")).entries(_decode_state(state))
            yield from islice(replayed, skipped, last - number * CHUNK_VERSIONS)
            first = (number + 1) * CHUNK_VERSIONS + 1

    def is_packed(self, match_id: str) -> bool:
        return bool(self._redis.client.hexists(keyspace.match(match_id), "packed"))

    def results(self, match_id: str, deals: int) -> list[Result]:
        fields = [f"result:{deal}" for deal in range(1, deals + 1)]
        stored = self._redis.client.hmget(keyspace.match(match_id), fields) if fields else []
        return [RESULT.decode(result) for result in stored if result]

    def find_by_code(self, bucket: str, code_hash: str) -> HostedMatch | None:
        code = JOIN_CODE.decode_if_any(
            self._redis.client.get(keyspace.join_code(bucket, code_hash))
        )
        hosted = self.find(code.match_id) if code else None
        # The host may have replaced the code between the two reads.
        return hosted if hosted and hosted.join_code_hash == code_hash else None

    # Writing

    def begin(self, hosted: HostedMatch, *, allow_oom: bool = False) -> Transaction:
        """A transaction that commits only if the match is still as it was read."""
        transaction, key = Transaction(self._redis, allow_oom=allow_oom), keyspace.match(hosted.id)
        # The time too, since after a restore another change can have the same version.
        for field, value in (("version", hosted.version), ("changed_at", hosted.changed_at)):
            transaction.expect(b"%d" % value if value else None, "HGET", key, field)
        return transaction

    def pack(self, hosted: HostedMatch, state: bytes, chunks: list[bytes]) -> bool:
        """Replaces all that is stored of a match, which frees memory. False if it has changed."""
        transaction, key = self.begin(hosted, allow_oom=True), keyspace.match(hosted.id)
        expires_at = self._redis.client.pexpiretime(key)
        for stored in (key, keyspace.log(hosted.id)):
            transaction.write("UNLINK", stored)
        numbers = "version", hosted.version, "changed_at", hosted.changed_at
        transaction.write("HSET", key, *numbers, "packed", hosted.version)
        transaction.write_blob(key, "state", state)
        for number, chunk in enumerate(chunks):
            transaction.write_blob(key, f"log:{number}", chunk)
        if expires_at > 0:
            transaction.write("PEXPIREAT", key, expires_at)
        return transaction.commit()

    def commit(self, transaction: Transaction, match_ids: Sequence[str]) -> bool:
        """Commits and publishes. Until the replicas confirm it, a mark makes readers wait too."""
        first = keyspace.match(match_ids[0])
        mark = os.urandom(6).hex() if self._redis.has_replicas(first) else ""
        for match_id in match_ids if mark else ():
            transaction.write("HSET", keyspace.match(match_id), "unconfirmed", mark)
        transaction.write("SPUBLISH", keyspace.channel(match_ids[0]), "")
        with _wrong_type_as_damaged():
            stored = transaction.commit()
        for match_id in match_ids if mark and stored else ():
            self._clear_mark(match_id, mark)
        return stored


def add_version(
    transaction: Transaction, hosted: HostedMatch, state: str, entry: LogEntry, keep_ms: int
) -> None:
    match, log, write = keyspace.match(hosted.id), keyspace.log(hosted.id), transaction.write
    write("HSET", match, "version", hosted.version, "changed_at", entry.at, "state", state)
    write("RPUSH", log, ENTRY.encode(entry))
    write("PEXPIRE", match, keep_ms)
    write("PEXPIRE", log, keep_ms + 1000)  # so that a match which can be read always has its log
    for event in entry.events:
        if event["type"] == "deal_ended":
            write("HSET", match, f"result:{event['deal']}", RESULT.encode(event["result"]))
    live = keyspace.live(hosted.id[0], hosted.app or keyspace.NO_APP)
    if hosted.version == 1:
        write("ZREMRANGEBYSCORE", live, 0, entry.at)
    if not hosted.live:
        write("ZREM", live, hosted.id)
    else:
        write("ZADD", live, now_ms() + keep_ms, hosted.id)
        for when in () if hosted.app else ("NX", "GT"):  # nothing tidies up without an app
            write("PEXPIRE", live, keep_ms, when)


def keep_join_code(
    transaction: Transaction, hosted: HostedMatch, keep_ms: int, replaces: str | None
) -> None:
    key = keyspace.join_code(hosted.id[0], str(hosted.join_code_hash))
    if hosted.version == 1 or replaces:
        transaction.expect(None, "GET", key)
    transaction.write("SET", key, JOIN_CODE.encode(JoinCode(hosted.id)), "PX", keep_ms)
    if replaces:
        transaction.write("UNLINK", keyspace.join_code(hosted.id[0], replaces))


def remove_match(transaction: Transaction, index: MatchIndex) -> None:
    match_id, bucket = index.match_id, index.match_id[0]
    transaction.write("UNLINK", keyspace.match(match_id))
    transaction.write("UNLINK", keyspace.log(match_id))
    transaction.write("UNLINK", keyspace.emotes(match_id))
    transaction.write("ZREM", keyspace.live(bucket, index.app or keyspace.NO_APP), match_id)
    transaction.write("SPUBLISH", keyspace.channel(match_id), "")
    request_rewrite(transaction, bucket)
