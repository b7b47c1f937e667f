"""Players' profiles, and the references and link codes that lead to them."""

import hashlib
import random
from collections.abc import Iterable
from typing import NamedTuple

from deathdeck_service.clock import now_ms
from deathdeck_service.store import keyspace
from deathdeck_service.store.append_only import ask_for_rewrite
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.keyspace import BUCKETS, NO_APP
from deathdeck_service.store.matches import NewReceipt, keep_apart
from deathdeck_service.store.scripts import Script
from deathdeck_service.store.transaction import Transaction
from deathdeck_service.store.values.players import POINTER, PROFILE, Profile

LINK_CODE_SECONDS = 600
LISTENING_MS = 60_000
_MOST_PROGRAMS = 10_000
_ERASING_MS = 10_000
"""How long an erasure is left to its request, before a worker finishes it."""
_END = Script("""#!lua flags=allow-oom
if tonumber(redis.call('ZSCORE', KEYS[1], ARGV[1]) or 0) == tonumber(ARGV[2]) then
  redis.call('ZREM', KEYS[1], ARGV[1])
end
""")


class Loaded(NamedTuple):
    profile: Profile
    """The reader's own, to change and save."""
    stored: bytes | None
    """What a save expects to replace."""


def _reference_key(app: str, reference: str) -> str:
    return keyspace.reference(bucket_of(app, reference), _reference_hash(app, reference))


def _reference_hash(app: str, reference: str) -> str:
    return hashlib.sha256(f"{app} {reference}".encode()).hexdigest()[:32]


def bucket_of(app: str, reference: str) -> str:
    """A player lies in its reference's slot, so that one reference never makes two players."""
    return BUCKETS[int(_reference_hash(app, reference), 16) % len(BUCKETS)]


def _keys_of(profile: Profile) -> list[str]:
    player_id, app, reference = profile["id"], profile["app"], profile["reference"]
    own = (keyspace.player, keyspace.player_matches, keyspace.player_events)
    known_by = [_reference_key(app, reference)] if app and reference else []
    return [*(key(player_id) for key in own), *known_by]


def _departure(player_id: str, app: str | None) -> tuple[str, str]:
    return keyspace.departures(player_id[0]), f"{player_id} {app or NO_APP}"


class PlayerStore:
    def __init__(self, connection: RedisConnection) -> None:
        self._redis = connection

    def load(self, player_id: str) -> Loaded | None:
        stored = self._redis.client.hget(keyspace.player(player_id), "profile")
        return None if stored is None else Loaded(PROFILE.decode(stored), stored)

    def profiles(self, player_ids: Iterable[str | None]) -> dict[str, Profile]:
        """By id, those that exist."""
        pipeline = self._redis.pipeline()
        for player_id in filter(None, set(player_ids)):
            pipeline.hget(keyspace.player(player_id), "profile")
        found = map(PROFILE.decode, filter(None, pipeline.execute()))
        return {profile["id"]: profile for profile in found}

    def by_reference(self, app: str, reference: str) -> Loaded | None:
        return self._follow(_reference_key(app, reference))

    def by_link_code(self, bucket: str, code_hash: str) -> Loaded | None:
        found = self._follow(keyspace.link_code(bucket, code_hash))
        return found if found and found.profile["link_code_hash"] == code_hash else None

    def _follow(self, key: str) -> Loaded | None:
        pointer = POINTER.decode_if_any(self._redis.client.get(key))
        return self.load(pointer["player_id"]) if pointer else None

    def save(
        self,
        player: Loaded,
        expires_at: int,
        receipt: NewReceipt | None = None,
        *,
        new_link_code: bool = False,
        signs_out: bool = False,
    ) -> bool:
        """False if the profile has changed, or the receipt or the new link code exists."""
        profile, player_id = player.profile, player.profile["id"]
        change, key = Transaction(self._redis, frees=signs_out), keyspace.player(player_id)
        pointer = POINTER.encode({"player_id": player_id})
        change.expect(player.stored, "HGET", key, "profile")
        change.write("HSET", key, "profile", PROFILE.encode(profile))
        if player.stored is None and profile["app"] and profile["reference"]:
            known_by = _reference_key(profile["app"], profile["reference"])
            change.expect(None, "GET", known_by)
            change.write("SET", known_by, pointer)
        if new_link_code:
            code = keyspace.link_code(player_id[0], str(profile["link_code_hash"]))
            change.expect(None, "GET", code)
            change.write("SET", code, pointer, "EX", LINK_CODE_SECONDS)
        if receipt:
            keep_apart(change, player_id[0], receipt)
        for own in _keys_of(profile):
            change.write("PEXPIREAT", own, expires_at)
        departures, member = _departure(player_id, profile["app"])
        change.write("ZADD", departures, expires_at, member)
        if signs_out:
            change.write("SPUBLISH", keyspace.news(player_id), "")
        return change.commit()

    def remove(self, profile: Profile) -> None:
        """What lies in other slots is left to whoever takes up the player's departure."""
        change, player_id = Transaction(self._redis, frees=True), profile["id"]
        sides = [keyspace.invitations(player_id, way) for way in ("sent", "received")]
        departures, member = _departure(player_id, profile["app"])
        change.expect(b"1", "HEXISTS", keyspace.player(player_id), "profile")
        change.write("ZADD", departures, now_ms() + _ERASING_MS, member)
        for key in (*_keys_of(profile), *sides):
            change.write("UNLINK", key)
        change.write("SPUBLISH", keyspace.news(player_id), "")
        if not change.commit():  # a twin request has done it
            self._redis.confirm(departures)

    def put_off_departure(self, player_id: str, app: str | None) -> bool:
        """Until the player expires. False if the player is gone."""
        expires_at = self._redis.client.pexpiretime(keyspace.player(player_id))
        departures, member = _departure(player_id, app)
        change = Transaction(self._redis, frees=True)
        change.expect(b"1", "HEXISTS", keyspace.player(player_id), "profile")
        change.write("ZADD", departures, max(expires_at, now_ms() + 1000), member)
        return change.commit()

    def start_departure(self, player_id: str, app: str | None) -> None:
        """For a player who is gone, and of whom a trace has been found."""
        departures, member = _departure(player_id, app)
        self._redis.client.zadd(departures, {member: now_ms() + random.random()})

    def departure_mark(self, player_id: str, app: str | None) -> float | None:
        """It changes whenever the departure is started or claimed again."""
        mark: float | None = self._redis.client.zscore(*_departure(player_id, app))
        return mark

    def end_departure(self, player_id: str, app: str | None, mark: float | None) -> None:
        """Unless a trace has been found since the mark was read."""
        self._redis.client.zrem(keyspace.programs(app or NO_APP), player_id)
        departures, member = _departure(player_id, app)
        change = Transaction(self._redis, frees=True)
        ask_for_rewrite(change, player_id[0])
        change.commit()
        self._redis.run(_END, [departures], member, repr(mark))

    def note_listening(self, profile: Profile) -> None:
        key, now = keyspace.programs(profile["app"] or NO_APP), now_ms()
        pipeline = self._redis.pipeline()
        pipeline.zremrangebyscore(key, 0, now - LISTENING_MS)
        pipeline.zadd(key, {profile["id"]: now})
        pipeline.pexpire(key, LISTENING_MS)
        pipeline.execute()

    def listening(self, app: str | None) -> list[str]:
        key, since = keyspace.programs(app or NO_APP), now_ms() - LISTENING_MS
        found = self._redis.client.zrevrangebyscore(key, "+inf", since, 0, _MOST_PROGRAMS)
        return [player_id.decode() for player_id in found]
