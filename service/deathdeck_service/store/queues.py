"""The RQ queues, the order in which jobs reach them, and the answers that workers leave.

RQ takes its queues in a strict order, and each queue's jobs as they came. So only the next job of
each kind is on its queue. The rest wait in a backlog, in rounds of one job for each app.
"""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Generic

from rq import Queue
from rq.job import Job
from rq.serializers import JSONSerializer

from deathdeck_service.clock import now_ms
from deathdeck_service.store import keyspace
from deathdeck_service.store.codec import Codec, Value
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.scripts import Script
from deathdeck_service.store.values.jobs import (
    ADVICE_GIVEN,
    BOT_MOVE_JOB,
    MATCH_JOB,
    REVIEW_JOB,
    Advice,
)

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
PATIENCE = 10
"""A queue's next job goes first once this many have started ahead of it."""

_JOB_SECONDS = 30
_SHARE_MS = 30_000

# The keys are each queue's RQ list, backlog and rounds, and last the counts of being passed over.
_TOP_UP = f"""
local depths, JOB = {{}}, '{Job.redis_job_namespace_prefix}'
for n = 1, #KEYS - 1, 3 do
  local queue, backlog, rounds = KEYS[n], KEYS[n + 1], KEYS[n + 2]
  local queued, waiting = redis.call('LLEN', queue), redis.call('ZCARD', backlog)
  table.insert(depths, queued + waiting)
  while queued == 0 and waiting > 0 do
    local id = redis.call('ZPOPMIN', backlog)[1]
    if redis.call('EXISTS', JOB .. id) == 1 then queued = redis.call('RPUSH', queue, id) end
    waiting = waiting - 1
    if waiting == 0 then redis.call('DEL', rounds) end
  end
end
return depths
"""
_LOOK = Script(f"#!lua flags=allow-oom\n{_TOP_UP}")
_PUT = Script(f"""#!lua
local backlog, rounds = KEYS[ARGV[1] * 3 + 2], KEYS[ARGV[1] * 3 + 3]
local current = redis.call('ZRANGE', backlog, 0, 0, 'WITHSCORES')[2] or 0
local round = math.max(current, (redis.call('HGET', rounds, ARGV[3]) or -1) + 1)
round = string.format('%d', round)
if redis.call('ZADD', backlog, 'NX', round, ARGV[2]) == 1 then
  redis.call('HSET', rounds, ARGV[3], round)
end
{_TOP_UP}""")
_BEGIN = Script(f"""#!lua flags=allow-oom
local passed = KEYS[#KEYS]
for n = 4, #KEYS - 1, 3 do
  if redis.call('LLEN', KEYS[n]) == 0 then redis.call('HDEL', passed, KEYS[n])
  elseif redis.call('HINCRBY', passed, KEYS[n], 1) >= {PATIENCE} then
    redis.call('LMOVE', KEYS[n], KEYS[1], 'LEFT', 'RIGHT')
    redis.call('HDEL', passed, KEYS[n])
  end
end
{_TOP_UP}""")
_TAKE_SHARE = Script("""#!lua
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, ARGV[3])
if redis.call('ZSCORE', KEYS[1], ARGV[1]) then return 1 end
if redis.call('ZCARD', KEYS[1]) >= tonumber(ARGV[5]) then return 0 end
redis.call('ZADD', KEYS[1], ARGV[2], ARGV[1])
redis.call('PEXPIRE', KEYS[1], ARGV[4])
return 1
""")


@dataclass(frozen=True)
class Task(Generic[Value]):
    """A kind of job, and the payload that it carries."""

    name: str
    codec: Codec[Value]


PLAY_TURN = Task("turn", MATCH_JOB)
GIVE_HINT = Task("hint", MATCH_JOB)
CHOOSE_MOVE = Task("bot_move", BOT_MOVE_JOB)
REVIEW_DEAL = Task("review", REVIEW_JOB)


class Queues:
    def __init__(self, connection: RedisConnection, max_waiting_jobs: int) -> None:
        self._redis = connection
        self._max_waiting_jobs = max_waiting_jobs

    @cached_property
    def _queues(self) -> dict[str, Queue]:
        return {
            name: Queue(name, self._redis.client, serializer=JSONSerializer) for name in BOT_QUEUES
        }

    @cached_property
    def _keys(self) -> list[str]:
        each = [
            (q.key, keyspace.backlog(q.name), keyspace.rounds(q.name))
            for q in self._queues.values()
        ]
        return [*(key for keys in each for key in keys), keyspace.PASSED_OVER]

    def put(
        self, queue: str, task: Task[Value], job_id: str, payload: Value, app: str | None, ttl: int
    ) -> None:
        """`ttl` drops a job that has waited for that many seconds."""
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
        """A worker has taken a job, so another takes its place. Returns each queue's depth."""
        return dict(zip(BOT_QUEUES, self._redis.run(_BEGIN, self._keys), strict=True))

    def depths(self) -> dict[str, int]:
        """Also fills the place of a job that expired, or whose worker died."""
        return dict(zip(BOT_QUEUES, self._redis.run(_LOOK, self._keys), strict=True))

    def holds(self, job_id: str, queue: str) -> bool:
        pipeline = self._redis.pipeline()
        pipeline.zscore(keyspace.backlog(queue), job_id)
        for name in {queue, CLOCKS}:
            pipeline.lpos(self._queues[name].key, job_id)
        return any(place is not None for place in pipeline.execute())

    def withdraw(self, queue: str, job_id: str) -> None:
        self._redis.client.zrem(keyspace.backlog(queue), job_id)
        self._queues[queue].remove(job_id)

    def take_share(self, app: str | None, job_id: str, queue: str = ADVICE) -> bool:
        """Count a request against its app's share, if there is room."""
        now, key = now_ms(), _shares(app, queue)
        arguments = (job_id, now, now - _SHARE_MS, _SHARE_MS, self._max_waiting_jobs)
        return bool(self._redis.run(_TAKE_SHARE, [key], *arguments))

    def return_share(self, app: str | None, job_id: str, queue: str = ADVICE) -> None:
        self._redis.client.zrem(_shares(app, queue), job_id)

    def age_seconds(self, queue: str) -> float:
        """How long the job at the head of a queue has waited."""
        rq_queue = self._queues[queue]
        for job_id in rq_queue.get_job_ids(0, 1):
            job = rq_queue.fetch_job(job_id)
            if job and job.enqueued_at:
                return (datetime.now(UTC) - job.enqueued_at.replace(tzinfo=UTC)).total_seconds()
        return 0.0

    def advice(self, job_id: str) -> Advice | None:
        return ADVICE_GIVEN.decode_if_any(self._redis.client.get(keyspace.answer(job_id)))

    def advise(self, job_id: str, advice: Advice, seconds: int) -> None:
        stored = ADVICE_GIVEN.encode(advice)
        self._redis.client.set(keyspace.answer(job_id), stored, ex=seconds)

    def claim(self, job_id: str, seconds: int) -> bool:
        """Says that a bot is thinking, unless that or its answer has been said already."""
        thinking = ADVICE_GIVEN.encode({"move": None})
        return bool(self._redis.client.set(keyspace.answer(job_id), thinking, ex=seconds, nx=True))


def _shares(app: str | None, queue: str) -> str:
    """Reviews have a share of their own, since they wait longest and must not hold up hints."""
    key_of = keyspace.waiting_reviews if queue == REVIEWS else keyspace.waiting_jobs
    return key_of(app or keyspace.NO_APP)
