"""Players' profiles, and the references and link codes that lead to them."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple

from deathdeck_service.clock import now_ms
from deathdeck_service.models.players import POINTER, PROFILE, Pointer, Profile
from deathdeck_service.settings import DAY
from deathdeck_service.store import keyspace
from deathdeck_service.store.append_only import request_rewrite
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.keyspace import BUCKETS, NO_APP
from deathdeck_service.store.leased_queue import Lease, LeasedQueue
from deathdeck_service.store.player_index import index_player
from deathdeck_service.store.receipts import NewReceipt
from deathdeck_service.store.transaction import TRIES, Transaction, contended, write_one

LINK_CODE_SECONDS = 600
LISTENING_MS = 60_000
_MAX_PROGRAMS = 10_000
_CLAIM_SECONDS = 600
_BANNED, _BAN_SECONDS = ":banned", 400 * DAY
"""A mark on a reference's hash, or erasing a banned player would lift their ban."""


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
    """A reference's bucket. Its player lies there too, so one reference never makes two."""
    return BUCKETS[int(_reference_hash(app, reference), 16) % len(BUCKETS)]


def _keys_of(profile: Profile) -> list[str]:
    """The keys that expire with a player. A reference that it got later can be in another slot."""
    player_id, app, reference = profile.id, profile.app, profile.reference
    own = (keyspace.player, keyspace.player_matches, keyspace.player_events)
    known_by = [_reference_key(app, reference)] if app and reference else []
    return [*(key(player_id) for key in own), *known_by]


def _in_its_slot(profile: Profile, key: str) -> bool:
    return key.startswith(f"dd:{{{profile.id[0]}}}")


def ban_due_at(profile: Profile) -> int:
    """When a worker takes over from the request that has just saved a ban."""
    return profile.seen_at + 2000


class PlayerStore:
    def __init__(self, connection: RedisConnection) -> None:
        self._redis = connection
        self.pending_erasures = LeasedQueue(
            connection, "erasures", keyspace.pending_erasures, lease_ms=10_000, subject="player_id"
        )
        self.bans = LeasedQueue(connection, "bans", keyspace.bans, subject="player_id")

    def _erase_at(
        self, transaction: Transaction, player_id: str, app: str | None, at: int
    ) -> Lease:
        return self.pending_erasures.add(
            transaction, player_id[0], f"{player_id} {app or NO_APP}", at
        )

    def load(self, player_id: str) -> Loaded | None:
        stored = self._redis.client.hget(keyspace.player(player_id), "profile")
        return None if stored is None else Loaded(PROFILE.decode(stored), stored)

    def profiles(self, player_ids: Iterable[str | None]) -> dict[str, Profile]:
        """Returns the profiles that exist, by id."""
        pipeline = self._redis.pipeline()
        for player_id in filter(None, set(player_ids)):
            pipeline.hget(keyspace.player(player_id), "profile")
        found = map(PROFILE.decode, filter(None, pipeline.execute()))
        return {profile.id: profile for profile in found}

    def by_reference(self, app: str, reference: str) -> Loaded | None:
        """Finds the player, and drops a pointer that their profile does not confirm."""
        key = _reference_key(app, reference)
        if (stored := self._redis.client.get(key)) is None:
            return None
        found = self.load(POINTER.decode(stored).player_id)
        if found and reference in (found.profile.reference, found.profile.new_reference):
            return found
        transaction = Transaction(self._redis, allow_oom=True)
        transaction.expect(stored, "GET", key)
        transaction.write("UNLINK", key)
        transaction.commit()
        return None

    def was_banned(self, app: str, reference: str) -> bool:
        return bool(self._redis.client.exists(_reference_key(app, reference) + _BANNED))

    def claim_reference(self, profile: Profile, reference: str) -> bool:
        """Points a reference at a player. False if it leads to another."""
        key = _reference_key(str(profile.app), reference)
        for _ in TRIES:
            if found := self.by_reference(str(profile.app), reference):
                return found.profile.id == profile.id
            transaction = Transaction(self._redis)
            transaction.expect(None, "GET", key)
            transaction.write("SET", key, POINTER.encode(Pointer(profile.id)), "EX", _CLAIM_SECONDS)
            if transaction.commit():
                return True
        raise contended()

    def by_link_code(self, bucket: str, code_hash: str) -> Loaded | None:
        stored = self._redis.client.get(keyspace.link_code(bucket, code_hash))
        found = self.load(POINTER.decode(stored).player_id) if stored else None
        return found if found and found.profile.link_code_hash == code_hash else None

    def save(
        self,
        player: Loaded,
        expires_at: int,
        receipt: NewReceipt | None = None,
        *,
        new_link_code: bool = False,
        signs_out: bool = False,
        ban_changes: bool = False,
    ) -> bool:
        """Stores a profile. False if it has changed, or the receipt or the new link code exists."""
        profile, player_id = player.profile, player.profile.id
        transaction = Transaction(self._redis, allow_oom=signs_out or ban_changes)
        key = keyspace.player(player_id)
        pointer = POINTER.encode(Pointer(player_id))
        transaction.expect(player.stored, "HGET", key, "profile")
        transaction.write("HSET", key, "profile", PROFILE.encode(profile))
        if player.stored is None and profile.app and profile.reference:
            known_by = _reference_key(profile.app, profile.reference)
            transaction.expect(None, "GET", known_by)
            transaction.write("SET", known_by, pointer)
            transaction.write("UNLINK", known_by + _BANNED)
        if new_link_code:
            code = keyspace.link_code(player_id[0], str(profile.link_code_hash))
            transaction.expect(None, "GET", code)
            transaction.write("SET", code, pointer, "EX", LINK_CODE_SECONDS)
        if receipt:
            receipt.add_to(transaction, player_id)
        for own in _keys_of(profile):
            if _in_its_slot(profile, own):
                transaction.write("PEXPIREAT", own, expires_at)
            else:
                write_one(self._redis, "PEXPIREAT", own, expires_at, allow_oom=True)
        if profile.app:
            index_player(transaction, profile.app, player_id, profile)
        if ban_changes:
            self.bans.add(transaction, player_id[0], player_id, ban_due_at(profile))
        self._erase_at(transaction, player_id, profile.app, expires_at)
        if signs_out:
            transaction.write("SPUBLISH", keyspace.channel(player_id), "")
        return transaction.commit()

    def remove(self, profile: Profile) -> Lease | None:
        """Deletes a profile, and leases the rest of the erasure. `None` if it had gone already."""
        transaction, key = Transaction(self._redis, allow_oom=True), keyspace.player(profile.id)
        transaction.expect(b"1", "HEXISTS", key, "profile")
        until = now_ms() + self.pending_erasures.lease_ms
        lease = self._erase_at(transaction, profile.id, profile.app, until)
        if profile.banned and profile.app and profile.reference:
            ban = _reference_key(profile.app, profile.reference) + _BANNED
            write_one(self._redis, "SET", ban, "", "EX", _BAN_SECONDS, allow_oom=True)
        quotas = ("invitations-sent", "invitations-received", "reports")
        for own in (*_keys_of(profile), *(keyspace.quota(profile.id, name) for name in quotas)):
            if _in_its_slot(profile, own):
                transaction.write("UNLINK", own)
            else:
                write_one(self._redis, "UNLINK", own, allow_oom=True)
        transaction.write("SPUBLISH", keyspace.channel(profile.id), "")
        if transaction.commit():
            return lease
        self._redis.confirm(key)
        return None

    def expiry(self, player_id: str) -> int | None:
        """When a player expires: `None` if they are gone, and in the past if no expiry is set."""
        expires_at: int = self._redis.client.pexpiretime(keyspace.player(player_id))
        return None if expires_at == -2 else expires_at

    def erase_again(self, player_id: str, app: str | None) -> None:
        """Queues another erasure of a player who is gone, but of whom a trace has been found."""
        transaction = Transaction(self._redis, allow_oom=True)
        self._erase_at(transaction, player_id, app, now_ms())
        transaction.commit()

    def finish_erasure(self, player_id: str, app: str | None) -> None:
        self._redis.client.zrem(keyspace.programs(app or NO_APP), player_id)
        transaction = Transaction(self._redis, allow_oom=True)
        index_player(transaction, app or NO_APP, player_id, None)
        request_rewrite(transaction, player_id[0])
        transaction.commit()

    def mark_listening(self, profile: Profile) -> None:
        key, now = keyspace.programs(profile.app or NO_APP), now_ms()
        pipeline = self._redis.pipeline()
        pipeline.zremrangebyscore(key, 0, now - LISTENING_MS)
        pipeline.zadd(key, {profile.id: now})
        pipeline.pexpire(key, LISTENING_MS)
        pipeline.execute()

    def listening(self, app: str | None) -> list[str]:
        key, since = keyspace.programs(app or NO_APP), now_ms() - LISTENING_MS
        found = self._redis.client.zrevrangebyscore(key, "+inf", since, 0, _MAX_PROGRAMS)
        return [player_id.decode() for player_id in found]
