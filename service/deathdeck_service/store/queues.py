"""The RQ queues, and the answers that workers leave for waiting requests."""

from datetime import UTC, datetime

from rq import Queue
from rq.serializers import JSONSerializer

from deathdeck.reading import Json
from deathdeck_service.clock import now_ms
from deathdeck_service.store import keys
from deathdeck_service.store.formats import decode, encode
from deathdeck_service.store.link import Link, Script

TURNS = "deathdeck-turns"
"""Bot turns that a person is waiting for."""
ADVICE = "deathdeck-advice"
"""Hints and bot moves on request."""
BACKGROUND = "deathdeck-background"
"""All-bot matches, and the turns of an app that is over its share."""
WEBHOOKS = "deathdeck-webhooks"
BOT_QUEUES = (TURNS, ADVICE, BACKGROUND)
"""In order of priority."""

_JOB_SECONDS = 30
_SHARE_MS = 30_000
_TAKE_SHARE = Script("""#!lua
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, ARGV[2] - ARGV[3])
if redis.call('ZCARD', KEYS[1]) >= tonumber(ARGV[4]) then return 0 end
redis.call('ZADD', KEYS[1], ARGV[2], ARGV[1])
redis.call('PEXPIRE', KEYS[1], ARGV[3])
return 1
""")


class Queues:
    def __init__(self, link: Link, max_waiting_jobs: int) -> None:
        self._link = link
        self._max_waiting_jobs = max_waiting_jobs
        self._queues: dict[str, Queue] = {}

    def _queue(self, name: str) -> Queue:
        if name not in self._queues:
            self._queues[name] = Queue(name, self._link.client, serializer=JSONSerializer)
        return self._queues[name]

    def put(
        self, queue: str, task: str, job_id: str, order: Json, ttl: int | None, first: bool = False
    ) -> None:
        """`ttl` drops a job that has waited for that many seconds."""
        pipeline = self._link.client.pipeline()
        self._queue(queue).enqueue_call(
            task,
            (encode(order),),
            job_id=job_id,
            description=task,  # RQ's default would quote the arguments
            timeout=_JOB_SECONDS,
            ttl=ttl,
            result_ttl=0,
            failure_ttl=60,
            at_front=first,
            pipeline=pipeline,
        )
        pipeline.execute()

    def holds(self, job_id: str, *queues: str) -> bool:
        pipeline = self._link.pipeline()
        for name in queues:
            pipeline.lpos(self._queue(name).key, job_id)
        return any(place is not None for place in pipeline.execute())

    def withdraw(self, queue: str, job_id: str) -> None:
        self._queue(queue).remove(job_id)

    def take_share(self, app: str | None, job_id: str) -> bool:
        """Count a job against its app's share of the queues, if there is room."""
        if app is None:
            return True
        arguments = (job_id, now_ms(), _SHARE_MS, self._max_waiting_jobs)
        return bool(self._link.run(_TAKE_SHARE, [keys.waiting_jobs(app)], *arguments))

    def return_share(self, app: str | None, job_id: str) -> None:
        if app is not None:
            self._link.client.zrem(keys.waiting_jobs(app), job_id)

    def depth(self, queue: str) -> int:
        return self._queue(queue).count

    def age_seconds(self, queue: str) -> float:
        """How long the job at the head of a queue has waited."""
        rq_queue = self._queue(queue)
        for job_id in rq_queue.get_job_ids(0, 1):
            job = rq_queue.fetch_job(job_id)
            if job and job.enqueued_at:
                return (datetime.now(UTC) - job.enqueued_at.replace(tzinfo=UTC)).total_seconds()
        return 0.0

    def answer(self, job_id: str) -> Json | None:
        stored = self._link.client.get(keys.answer(job_id))
        return None if stored is None else decode(stored)

    def set_answer(self, job_id: str, answer: Json, seconds: int, *, if_new: bool = False) -> bool:
        key = keys.answer(job_id)
        return bool(self._link.client.set(key, encode(answer), ex=seconds, nx=if_new))
