"""Reviews, which are kept in their match's hash and so go when it does."""

from deathdeck_service.clock import now_ms
from deathdeck_service.models.jobs import ReviewJob
from deathdeck_service.models.log import REVIEW, Review
from deathdeck_service.settings import DAY
from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.leased_queue import LeasedQueue
from deathdeck_service.store.transaction import Transaction


class Reviews:
    def __init__(self, connection: RedisConnection, packing: LeasedQueue) -> None:
        self._redis, self._packing = connection, packing

    def read(self, match_id: str, deal: int, seat: int) -> Review:
        stored = self._redis.client.hget(keyspace.match(match_id), f"review:{deal}:{seat}")
        return REVIEW.decode_if_any(stored) or Review(False, [])

    def extend(self, job: ReviewJob, review: Review) -> bool:
        """Stores a longer review. False if the match has gone, or another worker did this job."""
        key, field = keyspace.match(job.match_id), f"review:{job.deal}:{job.seat}"
        transaction, stored = Transaction(self._redis), self._redis.client.hget(key, field)
        transaction.expect(b"1", "EXISTS", key)
        transaction.expect(stored, "HGET", key, field)
        transaction.write("HSET", key, field, REVIEW.encode(review))
        if self._redis.client.hexists(key, "packed"):  # packing it again drops the review
            self._packing.add(transaction, job.match_id[0], job.match_id, now_ms() + DAY * 1000)
        judged = len(REVIEW.decode(stored).choices) if stored else 0
        return judged == job.judged and transaction.commit()
