"""Each player's list of matches and latest events."""

from typing import NamedTuple

from deathdeck_service.models.players import LIST_ENTRY, PLAYER_EVENT, ListEntry, PlayerEvent
from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.listing import match_id_in
from deathdeck_service.store.scripts import Script

EVENTS_KEPT = 1000
ENDED_KEPT = 1000
ENDED = "ended"
"""The facet of an entry that has an ending."""
_DELIVER, _READ = Script("inbox_deliver"), Script("inbox_read")
_KEYS = (keyspace.player, keyspace.player_matches, keyspace.player_events, keyspace.channel)


class Delivery(NamedTuple):
    """One player's part of an update."""

    player_id: str
    listing: str
    entry: ListEntry | None
    """`None` leaves the list as it is."""
    facets: list[str]
    """With none, the match leaves the list."""
    events: list[str]
    update_id: str


class Unread(NamedTuple):
    cursor: int
    """How many events the player has had."""
    events: list[dict[str, str]] | None
    """`None` if some of them are no longer kept."""


def _show(stored: list[bytes]) -> list[dict[str, str]]:
    return [{"type": e.type, "match_id": e.match_id} for e in map(PLAYER_EVENT.decode, stored)]


class Inboxes:
    def __init__(self, connection: RedisConnection) -> None:
        self._redis = connection

    def deliver(self, delivery: Delivery) -> bool:
        """Updates the player's list and events. False if the player is gone."""
        player_id, listing, entry, facets, types, update_id = delivery
        events = [
            PLAYER_EVENT.encode(PlayerEvent(t, match_id_in(listing), update_id)) for t in types
        ]
        listed = listing, LIST_ENTRY.encode(entry) if entry else "", " ".join(facets)
        keys = [key(player_id) for key in _KEYS]
        return bool(self._redis.write(_DELIVER, keys, *listed, ENDED_KEPT, EVENTS_KEPT, *events))

    def newest(
        self, player_id: str, facet: str, before: str | None, count: int
    ) -> list[tuple[str, ListEntry]]:
        client, index = self._redis.client, keyspace.player_matches(player_id)
        found = client.zrevrangebylex(index, f"({facet} {before or '~'}", f"[{facet} ", 0, count)
        listings = [member.decode().partition(" ")[2] for member in found]
        fields = [f"entry:{listing}" for listing in listings]
        stored = client.hmget(keyspace.player(player_id), fields) if fields else []
        entries = [LIST_ENTRY.decode_if_any(entry) or ListEntry(0, None) for entry in stored]
        return list(zip(listings, entries, strict=True))

    def events_after(self, player_id: str, cursor: int | None) -> Unread:
        keys = [keyspace.player(player_id), keyspace.player_events(player_id)]
        count, *found = self._redis.run(_READ, keys, "" if cursor is None else cursor)
        return Unread(count, _show(found[0]) if found else None)

    def all_events(self, player_id: str) -> list[dict[str, str]]:
        return _show(self._redis.client.lrange(keyspace.player_events(player_id), 0, -1))

    def wake(self, player_id: str) -> None:
        self._redis.client.spublish(keyspace.channel(player_id), "")
