"""An app's list of matches, and the index that filters it.

The index is one sorted set for each bucket, of `<facet> <listing>`. A hash beside it remembers each
listing's facets, so that they can be removed when the match has expired.
"""

import hashlib

from deathdeck_service.models.match import HostedMatch
from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.transaction import Transaction


def facet(name: str, value: str) -> str:
    """Names a facet by a hash, since a reference can be long and hold anything."""
    return hashlib.blake2b(f"{name}={value}".encode(), digest_size=8).hexdigest()


def facets_of(hosted: HostedMatch) -> list[str]:
    values = [("game", hosted.match.game), ("status", hosted.status)]
    values += [("reference", hosted.reference or "")]
    values += [("seat_reference", seat.reference or "") for seat in hosted.seats]
    return [facet(name, value) for name, value in values if value]


def match_id_in(listing: str) -> str:
    return listing.partition("-")[2]


def reindex(transaction: Transaction, app: str, listing: str, facets: list[str]) -> None:
    """Lists a match under these facets. With none, it leaves the list."""
    where = match_id_in(listing)[0], app
    command = ("ZADD", keyspace.listed(*where), 0) if facets else ("ZREM", keyspace.listed(*where))
    transaction.write(*command, listing)
    transaction.reindex(keyspace.index(*where), keyspace.facets(*where), listing, facets)


class Listings:
    """A listing is `<creation time>-<id>`, and is also a list's cursor."""

    def __init__(self, connection: RedisConnection) -> None:
        self._redis = connection

    def newest(self, app: str, with_facet: str | None, before: str | None, count: int) -> list[str]:
        """The listings below `before`, newest first. Some may name matches that are gone."""
        pipeline, prefix = self._redis.pipeline(), f"{with_facet} " if with_facet else ""
        for bucket in keyspace.BUCKETS:
            key = (keyspace.index if with_facet else keyspace.listed)(bucket, app)
            pipeline.zrevrangebylex(key, f"({prefix}{before or '~'}", f"[{prefix}", 0, count)
        found = [entry.decode() for entries in pipeline.execute() for entry in entries]
        return sorted((entry.removeprefix(prefix) for entry in found), reverse=True)[:count]

    def find(self, app: str, match_id: str) -> str | None:
        """A match's listing, without reading the match."""
        found = self._redis.client.zscan_iter(keyspace.listed(match_id[0], app), f"*-{match_id}")
        return next((str(listing.decode()) for listing, _ in found), None)

    def remove_expired(self, app: str, listing: str) -> None:
        transaction, match_id = Transaction(self._redis, allow_oom=True), match_id_in(listing)
        transaction.expect(b"0", "EXISTS", keyspace.match(match_id))
        transaction.write("ZREM", keyspace.live(match_id[0], app), match_id)
        reindex(transaction, app, listing, [])
        transaction.commit()

    def prune(self, app: str, bucket: str) -> None:
        """Drops a few expired listings. Run for each new match, it keeps them to about a third."""
        for listing in self._redis.client.zrandmember(keyspace.listed(bucket, app), 3) or ():
            if not self._redis.client.exists(keyspace.match(match_id_in(listing.decode()))):
                self.remove_expired(app, listing.decode())
