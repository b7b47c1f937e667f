"""Reviews, which are kept in their match's hash and so go when it does."""

from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.scripts import Script
from deathdeck_service.store.values.jobs import ReviewJob
from deathdeck_service.store.values.matches import REVIEW, Review

_EXTEND = Script("""#!lua
if redis.call('EXISTS', KEYS[1]) == 0 then return 0 end
local stored = redis.call('HGET', KEYS[1], ARGV[1])
if (stored and #cjson.decode(stored).choices or 0) ~= tonumber(ARGV[2]) then return 0 end
redis.call('HSET', KEYS[1], ARGV[1], ARGV[3])
return 1
""")


def _field(deal: int, seat: int) -> str:
    return f"review:{deal}:{seat}"


class Reviews:
    def __init__(self, connection: RedisConnection) -> None:
        self._redis = connection

    def read(self, match_id: str, deal: int, seat: int) -> Review:
        stored = self._redis.client.hget(keyspace.match(match_id), _field(deal, seat))
        return REVIEW.decode_if_any(stored) or {"ready": False, "choices": []}

    def extend(self, job: ReviewJob, review: Review) -> bool:
        """False if the match has gone, or another worker has done this slice."""
        arguments = (_field(job["deal"], job["seat"]), job["judged"], REVIEW.encode(review))
        return bool(self._redis.run(_EXTEND, [keyspace.match(job["match_id"])], *arguments))
