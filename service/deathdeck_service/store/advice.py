"""What workers leave for the requests that wait on them, and each app's share of such requests."""

from deathdeck_service.clock import now_ms
from deathdeck_service.models.jobs import ADVICE_GIVEN, Advice
from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.jobs import ADVICE
from deathdeck_service.store.scripts import Script

_SHARE_SECONDS = 30
_TAKE_PLACE = Script("take_place")


class AdviceStore:
    def __init__(self, connection: RedisConnection, max_waiting_jobs: int) -> None:
        self._redis, self._limit = connection, max_waiting_jobs

    def take_share(self, app: str | None, job_id: str, queue: str = ADVICE) -> bool:
        """Counts a request against its app's share of the queue, if there is room."""
        now, key = now_ms(), keyspace.share(queue, app or keyspace.NO_APP)
        limits = self._limit, _SHARE_SECONDS, now - _SHARE_SECONDS * 1000
        return bool(self._redis.run(_TAKE_PLACE, [key], job_id, now, *limits))

    def return_share(self, app: str | None, job_id: str, queue: str = ADVICE) -> None:
        self._redis.client.zrem(keyspace.share(queue, app or keyspace.NO_APP), job_id)

    def read(self, job_id: str) -> Advice | None:
        return ADVICE_GIVEN.decode_if_any(self._redis.client.get(keyspace.answer(job_id)))

    def write(self, job_id: str, advice: Advice, seconds: int) -> None:
        self._redis.client.set(keyspace.answer(job_id), ADVICE_GIVEN.encode(advice), ex=seconds)

    def claim(self, job_id: str, seconds: int) -> bool:
        """Marks the job as under way. False if it already is, or has its result."""
        thinking = ADVICE_GIVEN.encode({"move": None})
        return bool(self._redis.client.set(keyspace.answer(job_id), thinking, ex=seconds, nx=True))
