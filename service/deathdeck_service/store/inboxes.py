"""What each player has been told of matches: the list of them, and the latest events."""

from typing import NamedTuple

import orjson

from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.listing import REFILE, match_id_in
from deathdeck_service.store.scripts import Script
from deathdeck_service.store.values.players import (
    LIST_ENTRY,
    PLAYER_EVENT,
    ListEntry,
    Notice,
    PlayerEvent,
)

EVENTS_KEPT = 1000
ENDED_KEPT = 1000
ENDED = "ended"
"""The facet of an entry that has an ending."""

_TELL = Script(f"""#!lua flags=allow-oom
{REFILE}
local player, index, events, channel = unpack(KEYS)
local listing, entry, facets = ARGV[1], ARGV[2], ARGV[3]
if redis.call('HEXISTS', player, 'profile') == 0 then return 0 end
local function file(listing, facets, entry)
  refile(index, player, listing, facets)
  if facets == '' then redis.call('HDEL', player, 'entry:' .. listing)
  else redis.call('HSET', player, 'entry:' .. listing, entry) end
end
local function stage(stored)
  local read = cjson.decode(stored)
  return read.version + (read.ending == cjson.null and 0 or 2 ^ 40)
end
-- Facts come in any order. An ending wins even if a failover has set the version back.
local before = redis.call('HGET', player, 'entry:' .. listing)
if not before or stage(entry) >= stage(before) then file(listing, facets, entry) end
if redis.call('ZLEXCOUNT', index, '[{ENDED} ', '({ENDED} ~') > {ENDED_KEPT} then
  local oldest = redis.call('ZRANGE', index, '[{ENDED} ', '+', 'BYLEX', 'LIMIT', '0', '1')[1]
  file(string.match(oldest, ' (.*)'), '')
end
local told = cjson.decode(ARGV[4])
if #told > 0 then
  redis.call('RPUSH', events, unpack(told))
  redis.call('LTRIM', events, '-{EVENTS_KEPT}', '-1')
  redis.call('HINCRBY', player, 'events', tostring(#told))
  redis.call('SPUBLISH', channel, '')
end
local expires_at = string.format('%d', redis.call('PEXPIRETIME', player))
if expires_at ~= '-1' then
  redis.call('PEXPIREAT', index, expires_at)
  redis.call('PEXPIREAT', events, expires_at)
end
return 1
""")
_READ = Script("""#!lua flags=no-writes
local count = tonumber(redis.call('HGET', KEYS[1], 'events') or 0)
local behind = count - (tonumber(ARGV[1]) or count)
if behind < 0 or behind > redis.call('LLEN', KEYS[2]) then return {count} end
if behind == 0 then return {count, {}} end
return {count, redis.call('LRANGE', KEYS[2], tostring(-behind), '-1')}
""")


class Unread(NamedTuple):
    cursor: int
    """How many events the player has had."""
    events: list[PlayerEvent] | None
    """`None` if some of them are no longer kept."""


class Inboxes:
    def __init__(self, connection: RedisConnection) -> None:
        self._redis = connection

    def tell(self, listing: str, entry: ListEntry, notice: Notice) -> bool:
        """False if the player is gone."""
        player_id, match_id = notice["player_id"], match_id_in(listing)
        keys = (keyspace.player, keyspace.player_matches, keyspace.player_events, keyspace.news)
        events = [PLAYER_EVENT.encode({"type": t, "match_id": match_id}) for t in notice["events"]]
        told = listing, LIST_ENTRY.encode(entry), " ".join(notice["facets"]), orjson.dumps(events)
        return bool(self._redis.write(_TELL, [key(player_id) for key in keys], *told))

    def newest(
        self, player_id: str, having: str, before: str | None, count: int
    ) -> list[tuple[str, ListEntry]]:
        client, index = self._redis.client, keyspace.player_matches(player_id)
        found = client.zrevrangebylex(index, f"({having} {before or '~'}", f"[{having} ", 0, count)
        listings = [member.decode().partition(" ")[2] for member in found]
        fields = [f"entry:{listing}" for listing in listings]
        stored = client.hmget(keyspace.player(player_id), fields) if fields else []
        gone: ListEntry = {"version": 0, "ending": None}
        entries = [LIST_ENTRY.decode_if_any(entry) or gone for entry in stored]
        return list(zip(listings, entries, strict=True))

    def events_after(self, player_id: str, cursor: int | None) -> Unread:
        keys = [keyspace.player(player_id), keyspace.player_events(player_id)]
        count, *found = self._redis.run(_READ, keys, "" if cursor is None else cursor)
        return Unread(count, list(map(PLAYER_EVENT.decode, found[0])) if found else None)

    def all_events(self, player_id: str) -> list[PlayerEvent]:
        stored = self._redis.client.lrange(keyspace.player_events(player_id), 0, -1)
        return list(map(PLAYER_EVENT.decode, stored))

    def wake(self, player_id: str) -> None:
        self._redis.client.spublish(keyspace.news(player_id), "")
