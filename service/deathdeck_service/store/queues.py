"""The RQ queues, and the answers that workers leave for waiting requests."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Generic

from rq import Queue
from rq.serializers import JSONSerializer

from deathdeck import Move
from deathdeck_service.clock import now_ms
from deathdeck_service.store import keyspace, values
from deathdeck_service.store.codec import Codec, Value
from deathdeck_service.store.link import Link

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
_TAKE_SHARE = """#!lua
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, ARGV[2] - ARGV[3])
if redis.call('ZCARD', KEYS[1]) >= tonumber(ARGV[4]) then return 0 end
redis.call('ZADD', KEYS[1], ARGV[2], ARGV[1])
redis.call('PEXPIRE', KEYS[1], ARGV[3])
return 1
"""


@dataclass(frozen=True)
class Task(Generic[Value]):
    """A kind of job, and the payload that it carries."""

    name: str
    codec: Codec[Value]

    def done_by(self, work: Callable[[Value], None]) -> tuple[str, Callable[[str], None]]:
        return self.name, lambda payload: work(self.codec.decode(payload))


PLAY_TURN = Task("turn", values.MATCH_JOB)
GIVE_HINT = Task("hint", values.MATCH_JOB)
CHOOSE_MOVE = Task("bot_move", values.BOT_MOVE_JOB)
SEND_WEBHOOK = Task("webhook", values.WEBHOOK_JOB)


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
        self,
        queue: str,
        task: Task[Value],
        job_id: str,
        payload: Value,
        ttl: int | None,
        first: bool = False,
    ) -> None:
        """`ttl` drops a job that has waited for that many seconds."""
        pipeline = self._link.client.pipeline()
        self._queue(queue).enqueue_call(
            task.name,
            (task.codec.encode(payload),),
            job_id=job_id,
            description=task.name,  # RQ's default would quote the arguments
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
        return bool(self._link.run(_TAKE_SHARE, [keyspace.waiting_jobs(app)], *arguments))

    def return_share(self, app: str | None, job_id: str) -> None:
        if app is not None:
            self._link.client.zrem(keyspace.waiting_jobs(app), job_id)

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

    def advice(self, job_id: str) -> values.Advice | None:
        return values.ADVICE_GIVEN.decode_if_any(self._link.client.get(keyspace.answer(job_id)))

    def advise(self, job_id: str, move: Move | None, seconds: int, *, if_new: bool = False) -> bool:
        """`None` says that a bot is thinking."""
        key, advice = keyspace.answer(job_id), values.ADVICE_GIVEN.encode({"move": move})
        return bool(self._link.client.set(key, advice, ex=seconds, nx=if_new))
