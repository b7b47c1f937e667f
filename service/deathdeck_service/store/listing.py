"""An app's list of matches, and the index that filters it.

The index is one sorted set for each bucket, of `<facet> <listing>`. A hash beside it remembers each
listing's facets, so that they can be removed when the match has expired. A release before the index
does not keep it up, so readers check it against the two sets that every release keeps.
"""

import hashlib
from collections.abc import Iterable

from deathdeck_service.clock import now_ms
from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.scripts import Script

REFILE = """
local function refile(index, facets_of, listing, facets)
  local filed = redis.call('HGET', facets_of, listing) or ''
  if filed == facets then return end
  for facet in string.gmatch(filed, '%S+') do redis.call('ZREM', index, facet .. ' ' .. listing) end
  for facet in string.gmatch(facets, '%S+') do
    redis.call('ZADD', index, 0, facet .. ' ' .. listing)
  end
  if facets == '' then redis.call('HDEL', facets_of, listing)
  else redis.call('HSET', facets_of, listing, facets) end
end
"""
_MEND = Script(f"""#!lua flags=allow-oom
{REFILE}
-- If the match has changed since it was read, that change has filed it.
if (redis.call('HGET', KEYS[1], 'version') or '') ~= ARGV[3] then return end
refile(KEYS[2], KEYS[3], ARGV[1], ARGV[2])
if ARGV[3] == '' then
  redis.call('ZREM', KEYS[4], ARGV[1])
  redis.call('ZREM', KEYS[5], ARGV[4])
end
""")


def facet(name: str, value: str) -> str:
    """Hashed, since a reference can be long and hold anything."""
    return hashlib.blake2b(f"{name}={value}".encode(), digest_size=8).hexdigest()


UNFINISHED = "live"
"""The facet of a match that is in its app's set of unfinished ones."""


def match_id_in(listing: str) -> str:
    return listing.partition("-")[2]


class Listings:
    """A listing is `<creation time>-<id>`, and is also a list's cursor."""

    def __init__(self, connection: RedisConnection) -> None:
        self._redis = connection

    def newest(self, app: str, having: str | None, before: str | None, count: int) -> list[str]:
        """Those below `before`, with a facet or with any. Some may name matches that are gone."""
        pipeline, prefix = self._redis.pipeline(), f"{having} " if having else ""
        for bucket in keyspace.BUCKETS:
            key = (keyspace.index if having else keyspace.listed)(bucket, app)
            pipeline.zrevrangebylex(key, f"({prefix}{before or '~'}", f"[{prefix}", 0, count)
        found = [entry.decode() for entries in pipeline.execute() for entry in entries]
        return sorted((entry.removeprefix(prefix) for entry in found), reverse=True)[:count]

    def find(self, app: str, match_id: str) -> str | None:
        """A match's listing, without reading the match."""
        found = self._redis.client.zscan_iter(keyspace.listed(match_id[0], app), f"*-{match_id}")
        return next((str(listing.decode()) for listing, _ in found), None)

    def mend(self, app: str, listing: str, version: int | None, facets: Iterable[str]) -> None:
        """Files a match as it is at `version`. With `None`, it is gone."""
        match_id = match_id_in(listing)
        sets = (keyspace.index, keyspace.facets, keyspace.listed, keyspace.live)
        keys = [keyspace.match(match_id), *(key(match_id[0], app) for key in sets)]
        self._redis.run(_MEND, keys, listing, " ".join(facets), str(version or ""), match_id)

    def misfiled(self, app: str, enough: int) -> list[str]:
        """Listings that the index lacks, or has as unfinished when they are not."""
        pipeline, now = self._redis.pipeline(), now_ms()
        unfinished = (f"[{UNFINISHED} ", f"({UNFINISHED} ~")
        for bucket in keyspace.BUCKETS:
            pipeline.zcard(keyspace.listed(bucket, app))
            pipeline.hlen(keyspace.facets(bucket, app))
            pipeline.zcount(keyspace.live(bucket, app), now, "+inf")
            pipeline.zlexcount(keyspace.index(bucket, app), *unfinished)
        counts, client = iter(pipeline.execute()), self._redis.client
        found: set[bytes] = set()
        for bucket, listed, filed, live, filed_live in zip(
            keyspace.BUCKETS, *[counts] * 4, strict=True
        ):
            if len(found) < enough and listed != filed:
                everything = client.zrange(keyspace.listed(bucket, app), 0, -1)
                found |= set(everything) ^ set(client.hkeys(keyspace.facets(bucket, app)))
            if len(found) < enough and live != filed_live:
                ids = set(client.zrangebyscore(keyspace.live(bucket, app), now, "+inf"))
                entries = client.zrangebylex(keyspace.index(bucket, app), *unfinished)
                found |= {e.split()[1] for e in entries if e.partition(b"-")[2] not in ids}
        return [listing.decode() for listing in found][:enough]

    def tidy(self, app: str, bucket: str) -> None:
        """Run for each new match, this keeps expired entries to about a third of the list."""
        for listing in self._redis.client.zrandmember(keyspace.listed(bucket, app), 3) or ():
            if not self._redis.client.exists(keyspace.match(match_id_in(listing.decode()))):
                self.mend(app, listing.decode(), None, ())
