"""The RQ queues, and the order in which jobs reach them.

RQ takes its queues in a strict order, and each queue's jobs as they came. So only the next job of
each kind is on its queue. The rest wait in a backlog, in rounds of one job for each app.
"""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Generic

from rq import Queue
from rq.serializers import JSONSerializer

from deathdeck_service.models.codec import Codec, Value
from deathdeck_service.models.jobs import BotMoveJob, MatchJob, ReviewJob
from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.scripts import Script

CLOCKS = "deathdeck-clocks"
"""Turns of players who have run out of time."""
TURNS = "deathdeck-turns"
"""Bot turns that a person is waiting for."""
ADVICE = "deathdeck-advice"
"""Hints and bot moves on request."""
BACKGROUND = "deathdeck-background"
"""Matches in which only bots are playing."""
REVIEWS = "deathdeck-reviews"
BOT_QUEUES = (CLOCKS, TURNS, ADVICE, BACKGROUND, REVIEWS)
"""In order of priority."""
MAX_SKIPS = 10
"""A queue's next job goes first once this many have started ahead of it."""

_JOB_SECONDS = 30
_PUT, _ADVANCE = Script("jobs_put"), Script("jobs_advance")


@dataclass(frozen=True)
class Task(Generic[Value]):
    """A kind of job, and the payload that it carries."""

    name: str
    codec: Codec[Value]


PLAY_TURN = Task("turn", Codec(MatchJob))
GIVE_HINT = Task("hint", Codec(MatchJob))
CHOOSE_MOVE = Task("bot_move", Codec(BotMoveJob))
REVIEW_DEAL = Task("review", Codec(ReviewJob))


class JobQueues:
    def __init__(self, connection: RedisConnection) -> None:
        self._redis = connection

    @cached_property
    def _queues(self) -> dict[str, Queue]:
        return {
            name: Queue(name, self._redis.client, serializer=JSONSerializer) for name in BOT_QUEUES
        }

    @cached_property
    def _keys(self) -> list[str]:
        keys = []
        for name, queue in self._queues.items():
            keys += [queue.key, keyspace.backlog(name), keyspace.rounds(name)]
        return [*keys, keyspace.SKIPS]

    def put(
        self, queue: str, task: Task[Value], job_id: str, payload: Value, app: str | None, ttl: int
    ) -> None:
        """Queues a job, which is dropped if it waits for `ttl` seconds."""
        rq_queue, pipeline = self._queues[queue], self._redis.client.pipeline()
        job = rq_queue.create_job(
            task.name,
            (task.codec.encode(payload),),
            job_id=job_id,
            description=task.name,  # RQ's default would quote the arguments
            timeout=_JOB_SECONDS,
            ttl=ttl,
            result_ttl=0,
            failure_ttl=60,
        )
        job.enqueued_at = job.created_at
        job.save(pipeline)
        job.cleanup(ttl, pipeline)
        pipeline.sadd(rq_queue.redis_queues_keys, rq_queue.key)  # for `rq info`
        pipeline.execute()
        self._redis.run(_PUT, self._keys, BOT_QUEUES.index(queue), job_id, app or keyspace.NO_APP)

    def begin_job(self) -> dict[str, int]:
        """Refills the queues after a worker has taken a job. Returns each queue's depth."""
        return dict(zip(BOT_QUEUES, self._redis.run(_ADVANCE, self._keys, MAX_SKIPS), strict=True))

    def depths(self) -> dict[str, int]:
        """Returns each queue's depth, and replaces a job that expired or whose worker died."""
        return dict(zip(BOT_QUEUES, self._redis.run(_ADVANCE, self._keys), strict=True))

    def holds(self, job_id: str, queue: str) -> bool:
        pipeline = self._redis.pipeline()
        pipeline.zscore(keyspace.backlog(queue), job_id)
        for name in {queue, CLOCKS}:
            pipeline.lpos(self._queues[name].key, job_id)
        return any(place is not None for place in pipeline.execute())

    def withdraw(self, queue: str, job_id: str) -> None:
        self._redis.client.zrem(keyspace.backlog(queue), job_id)
        self._queues[queue].remove(job_id)

    def age_seconds(self, queue: str) -> float:
        """How long the job at the head of a queue has waited."""
        rq_queue = self._queues[queue]
        for job_id in rq_queue.get_job_ids(0, 1):
            job = rq_queue.fetch_job(job_id)
            if job and job.enqueued_at:
                return (datetime.now(UTC) - job.enqueued_at.replace(tzinfo=UTC)).total_seconds()
        return 0.0
