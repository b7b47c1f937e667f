"""Reads matches, and stores each change to one atomically."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, NamedTuple, ParamSpec, TypeVar

import orjson
import redis

from deathdeck import Result
from deathdeck_service.clock import now_ms
from deathdeck_service.store import keyspace
from deathdeck_service.store.errors import Damaged, is_wrong_type
from deathdeck_service.store.link import Link
from deathdeck_service.store.listing import REFILE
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

_TELL = f"""
local function tell(channel, match_id)
  redis.call('SPUBLISH', channel, '')
  local listeners = redis.pcall('PUBSUB', 'NUMSUB', '{keyspace.ALL_NEWS}', '{keyspace.NO_NEWS}')
  if listeners[2] ~= listeners[4] then redis.call('PUBLISH', '{keyspace.ALL_NEWS}', match_id) end
end
"""
# With the shebang, a full Redis refuses the whole script instead of one command in the middle.
_COMMIT = f"""#!lua
{REFILE}{_TELL}
local commit = cjson.decode(ARGV[1])
local head = redis.call('HMGET', KEYS[1], 'version', 'changed_at')
-- The time too, since after a failover another change can have the same version.
if tonumber(head[1] or 0) ~= commit.after or tonumber(head[2] or 0) ~= commit.after_time then
  -- Perhaps this very commit, sent again because its reply was lost.
  local entry = redis.call('LINDEX', KEYS[2], commit.after)
  return (entry and cjson.decode(entry).commit == commit.id) and 1 or 0
end
if commit.receipt and redis.call('HEXISTS', unpack(commit.receipt)) == 1 then return 0 end
if commit.new_key and redis.call('EXISTS', commit.new_key) == 1 then return 0 end
-- A script that fails is not rolled back, so a key of the wrong type must fail it beforehand.
local probes = {{RPUSH = 'LLEN', ZADD = 'ZCARD', ZREM = 'ZCARD'}}
for _, write in ipairs(commit.writes) do
  if probes[write[1]] then redis.call(probes[write[1]], write[2]) end
end
for _, write in ipairs(commit.writes) do redis.call(unpack(write)) end
tell(unpack(commit.news))
for _, filing in ipairs(commit.filings) do refile(unpack(filing)) end
return 1
"""
_BATCH = f"""#!lua flags=allow-oom
{REFILE}{_TELL}
for _, write in ipairs(cjson.decode(ARGV[1])) do redis.call(unpack(write)) end
if ARGV[3] then tell(ARGV[3], ARGV[4]) end
for _, filing in ipairs(cjson.decode(ARGV[2])) do refile(unpack(filing)) end
"""

Command = tuple[str, ...]
"""Numbers go as text too: Redis 7.2.4 would write Lua's 100000000 as 1e+8."""
Filing = tuple[str, str, str, str]
"""The arguments of the scripts' `refile`."""


class MatchIndex(NamedTuple):
    """Where a match is found other than by its id."""

    match_id: str
    app: str | None
    created_at: int
    join_code_hash: str | None

    @property
    def listing(self) -> str:
        return f"{self.created_at:013}-{self.match_id}"

    def filings(self, facets: list[str] | None) -> list[Filing]:
        if self.app is None or facets is None:
            return []
        where = self.match_id[0], self.app
        return [(keyspace.index(*where), keyspace.facets(*where), self.listing, " ".join(facets))]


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
    def __init__(self, link: Link) -> None:
        self._link = link

    @_whole
    def load(self, match_id: str) -> StoredMatch | None:
        return MATCH.decode_if_any(self._link.client.hget(keyspace.match(match_id), "state"))

    @_whole
    def load_with_receipt(
        self, match_id: str, key_hash: str | None
    ) -> tuple[StoredMatch | None, Receipt | None]:
        """Both are read at the same instant."""
        if key_hash is None:
            return self.load(match_id), None
        fields = ("state", f"receipt:{key_hash}")
        state, receipt = self._link.client.hmget(keyspace.match(match_id), fields)
        return MATCH.decode_if_any(state), RECEIPT.decode_if_any(receipt)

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
        pipeline = self._link.pipeline()
        for match_id in match_ids:
            pipeline.hget(keyspace.match(match_id), name)
        answers = pipeline.execute(raise_on_error=False)
        for answer in answers:
            if isinstance(answer, Exception) and not is_wrong_type(answer):
                raise answer
        return [Damaged() if isinstance(answer, Exception) else answer for answer in answers]

    @_whole
    def entries(self, match_id: str, first: int, last: int) -> list[LogEntry]:
        """The log from version `first` through `last`."""
        if first > last:
            return []
        stored = self._link.client.lrange(keyspace.log(match_id), first - 1, last - 1)
        return [ENTRY.decode(entry) for entry in stored]

    def results(self, match_id: str, deals: int) -> list[Result]:
        fields = [f"result:{deal}" for deal in range(1, deals + 1)]
        stored = self._link.client.hmget(keyspace.match(match_id), fields) if fields else []
        return [RESULT.decode(result) for result in stored if result]

    def find_join_code(self, bucket: str, code_hash: str) -> str | None:
        stored = self._link.client.get(keyspace.join_code(bucket, code_hash))
        return None if stored is None else JOIN_CODE.decode(stored)["match_id"]

    def receipt_apart(self, bucket: str, key_hash: str) -> Receipt | None:
        stored = self._link.client.hget(keyspace.receipt(bucket, key_hash), "receipt")
        return RECEIPT.decode_if_any(stored)

    def copy_receipt(self, bucket: str, receipt: NewReceipt) -> None:
        self._batch(keep_apart(bucket, receipt), [])

    @_whole
    def commit(self, write: Write, receipt: NewReceipt | None, also: Write | None = None) -> bool:
        """Store all or nothing. False if the version has moved or the receipt exists.

        `also` is a new match in the same bucket.
        """
        match_id, commit_id = write.index.match_id, os.urandom(6).hex()
        commit: dict[str, Any] = {
            "id": commit_id,
            "after": write.version - 1,
            "after_time": write.follows,
        }
        commands = _commands(write, commit_id) + (_commands(also, commit_id) if also else [])
        if receipt and receipt.apart:
            commands += keep_apart(match_id[0], receipt)
            commit["receipt"] = (keyspace.receipt(match_id[0], receipt.key_hash), "receipt")
        elif receipt:
            commit["receipt"] = (keyspace.match(match_id), f"receipt:{receipt.key_hash}")
            commands.append(("HSET", *commit["receipt"], RECEIPT.encode(receipt.value)))
        if (write.version == 1 or write.old_code_hash) and write.index.join_code_hash:
            commit["new_key"] = keyspace.join_code(match_id[0], write.index.join_code_hash)
        filings = [f for one in (write, also) if one for f in one.index.filings(one.facets)]
        commit |= {"writes": commands, "filings": filings}
        commit["news"] = (keyspace.news(match_id), match_id)
        arguments = (_COMMIT, _keys_in(commands, filings), orjson.dumps(commit))
        try:
            return bool(self._link.run(*arguments))
        except (redis.ConnectionError, redis.ReadOnlyError):
            return bool(self._link.run(*arguments))

    def delete(self, index: MatchIndex, fact: Fact | None = None) -> None:
        match_id, bucket = index.match_id, index.match_id[0]
        commands: list[Command] = [
            *_keep_fact(bucket, fact),
            ("UNLINK", keyspace.match(match_id)),
            ("UNLINK", keyspace.log(match_id)),
            ("ZREM", keyspace.due(bucket), match_id),
            ("ZREM", keyspace.late(bucket), match_id),
            ("ZREM", keyspace.live(bucket, index.app or keyspace.NO_APP), match_id),
        ]
        if index.join_code_hash:
            commands.append(("UNLINK", keyspace.join_code(bucket, index.join_code_hash)))
        if index.app:
            commands.append(("ZREM", keyspace.listed(bucket, index.app), index.listing))
        self._batch(commands, index.filings([]), keyspace.news(match_id), match_id)

    def _batch(self, commands: list[Command], filings: list[Filing], *news: str) -> None:
        arguments = [orjson.dumps(commands), orjson.dumps(filings)]
        self._link.run(_BATCH, _keys_in(commands, filings), *arguments, *news)


def _keys_in(commands: list[Command], filings: list[Filing]) -> list[str]:
    """In order of first use: the commit script expects the match and then its log."""
    written = [command[1] for command in commands]
    return list(dict.fromkeys(written + [key for filing in filings for key in filing[:2]]))


def keep_apart(bucket: str, receipt: NewReceipt) -> list[Command]:
    key = keyspace.receipt(bucket, receipt.key_hash)
    return [
        ("HSET", key, "receipt", RECEIPT.encode(receipt.value)),
        ("PEXPIRE", key, str(RECEIPT_MS)),
    ]


def _keep_fact(bucket: str, fact: Fact | None) -> list[Command]:
    if fact is None:
        return []
    return [("ZADD", keyspace.facts(bucket), str(now_ms() + _TELLING_MS), FACT.encode(fact))]


def _commands(write: Write, commit_id: str) -> list[Command]:
    index, now, keep = write.index, now_ms(), str(write.keep_ms)
    match_id, bucket = index.match_id, index.match_id[0]
    match, log = keyspace.match(match_id), keyspace.log(match_id)
    head = ("version", str(write.version), "changed_at", str(write.entry["at"]))
    commands: list[Command] = [
        ("HSET", match, *head, "state", MATCH.encode(write.state)),
        ("RPUSH", log, ENTRY.encode({"commit": commit_id, **write.entry})),
        ("PEXPIRE", match, keep),
        # A moment longer, so that a match which can be read always has its log.
        ("PEXPIRE", log, str(write.keep_ms + 1000)),
        ("ZREM", keyspace.due(bucket), match_id)
        if write.due_at is None
        else ("ZADD", keyspace.due(bucket), str(write.due_at), match_id),
        ("ZREM", keyspace.late(bucket), match_id),
    ]
    if write.pulse:
        first = UPTIME.encode({"pulse": now, "outages": []})
        commands.append(("SET", keyspace.uptime(bucket), first, "NX"))
    if write.result:
        commands.append(
            ("HSET", match, f"result:{write.result[0]}", RESULT.encode(write.result[1]))
        )
    if index.join_code_hash and (write.joinable or not write.live):
        code = keyspace.join_code(bucket, index.join_code_hash)
        commands.append(("SET", code, JOIN_CODE.encode({"match_id": match_id}), "PX", keep))
    if write.old_code_hash:
        commands.append(("UNLINK", keyspace.join_code(bucket, write.old_code_hash)))
    for webhook in write.webhooks:
        commands.append(("ZADD", keyspace.outbox(bucket), str(now), WEBHOOK.encode(webhook)))
        commands.append(("PEXPIRE", keyspace.outbox(bucket), str(_OUTBOX_MS)))
    for player_id in write.mentioned:
        commands.append(("ZADD", keyspace.mentions(bucket), "0", f"{player_id} {match_id}"))
    return commands + _keep_fact(bucket, write.fact) + _count_for_its_app(write, now)


def _count_for_its_app(write: Write, now: int) -> list[Command]:
    index, bucket = write.index, write.index.match_id[0]
    live = keyspace.live(bucket, index.app or keyspace.NO_APP)
    if not write.live:
        commands: list[Command] = [("ZREM", live, index.match_id)]
    else:
        commands = [("ZADD", live, str(now + write.keep_ms), index.match_id)]
        if index.app is None:  # nobody tidies up after callers without a key
            commands += [("PEXPIRE", live, str(write.keep_ms), when) for when in ("NX", "GT")]
    if write.version == 1:
        commands.append(("ZREMRANGEBYSCORE", live, "0", str(now)))
        if index.app:
            commands.append(("ZADD", keyspace.listed(bucket, index.app), "0", index.listing))
    return commands
