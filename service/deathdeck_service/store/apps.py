"""Apps: their keys, their webhook secrets and the index of their matches."""

import dataclasses
from dataclasses import dataclass

from deathdeck_service.clock import now_ms
from deathdeck_service.store import keys
from deathdeck_service.store.formats import decode, encode
from deathdeck_service.store.link import Link


@dataclass(frozen=True)
class ApiKey:
    hash: str
    app: str
    publishable: bool
    created_at: int
    revoked: bool = False
    """A revoked key is kept, so that revoking the last one does not open the server."""

    @property
    def id(self) -> str:
        return self.hash[:12]


class Apps:
    def __init__(self, link: Link) -> None:
        self._link = link

    def save_key(self, key: ApiKey) -> None:
        self._link.client.hset(keys.API_KEYS, key.hash, encode(dataclasses.asdict(key)))

    def find_key(self, key_hash: str) -> ApiKey | None:
        stored = self._link.client.hget(keys.API_KEYS, key_hash)
        return None if stored is None else ApiKey(**decode(stored))

    def any_key(self) -> bool:
        return bool(self._link.client.exists(keys.API_KEYS))

    def all_keys(self) -> list[ApiKey]:
        found = [ApiKey(**decode(stored)) for stored in self._link.client.hvals(keys.API_KEYS)]
        return sorted(found, key=lambda key: (key.app, key.created_at))

    def webhook_secret(self, app: str) -> str | None:
        stored = self._link.client.hget(keys.WEBHOOK_SECRETS, app)
        return None if stored is None else str(decode(stored)["secret"])

    def set_webhook_secret(self, app: str, secret: str, *, replace: bool) -> None:
        put = self._link.client.hset if replace else self._link.client.hsetnx
        put(keys.WEBHOOK_SECRETS, app, encode({"secret": secret}))

    def live_matches(self, app: str) -> int:
        pipeline, now = self._link.pipeline(), now_ms()
        for bucket in keys.BUCKETS:
            pipeline.zcount(keys.live(bucket, app), now, "+inf")
        return sum(pipeline.execute())

    def listings(self, app: str, before: str | None, count: int) -> list[str]:
        """The app's newest entries below `before`. Some may name matches that have expired."""
        pipeline = self._link.pipeline()
        for bucket in keys.BUCKETS:
            top = f"({before}" if before else "+"
            pipeline.zrevrangebylex(keys.listed(bucket, app), top, "-", 0, count)
        found = [listing.decode() for listings in pipeline.execute() for listing in listings]
        return sorted(found, reverse=True)[:count]

    def unlist(self, app: str, listing: str) -> None:
        self._link.client.zrem(keys.listed(match_id_in(listing)[0], app), listing)

    def tidy(self, app: str, bucket: str) -> None:
        """Run for each new match, this keeps expired entries to about a third of the index."""
        for listing in self._link.client.zrandmember(keys.listed(bucket, app), 3) or ():
            if not self._link.client.exists(keys.match(match_id_in(listing.decode()))):
                self.unlist(app, listing.decode())


def match_id_in(listing: str) -> str:
    return listing.partition("-")[2]
