"""One RQ worker and its sweeper. When RQ gives up on Redis, a new worker takes its place."""

import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import redis
from rq import SimpleWorker
from rq.exceptions import StopRequested
from rq.job import Job
from rq.serializers import JSONSerializer

from deathdeck_service import logs
from deathdeck_service.jobs.bots import BotJobs
from deathdeck_service.jobs.sweeper import keep_sweeping, sweep_matches, sweep_webhooks
from deathdeck_service.jobs.webhooks import WebhookJobs
from deathdeck_service.runtime.supervisor import inherited_settings
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store
from deathdeck_service.store.connection import REDIS_ERRORS, connect
from deathdeck_service.store.queues import (
    BOT_QUEUES,
    CHOOSE_MOVE,
    GIVE_HINT,
    PLAY_TURN,
    SEND_WEBHOOK,
    WEBHOOKS,
)

Tasks = dict[str, Callable[[str], None]]
_PAUSE_SECONDS = 0.25
_COMPLAINT_SECONDS = 10


class _Worker(SimpleWorker):
    max_connection_wait_time = 1.0  # RQ would back off for up to a minute
    # Short, so that a primary which has gone silent holds up the bots for only this long.
    dequeue_timeout = 2
    connection_timeout = 4
    asked_to_stop = False

    def handle_warm_shutdown_request(self) -> None:
        self.asked_to_stop = True

    def subscribe(self) -> None:
        """Nothing sends RQ's remote commands, and their thread dies noisily with Redis."""


def _job_class(tasks: Tasks) -> type[Job]:
    class Task(Job):
        """Names one of our tasks. RQ's own job would import whatever Redis told it to."""

        def perform(self) -> None:
            try:
                tasks[str(self.func_name)](self.args[0])
            except REDIS_ERRORS as error:
                logs.warn("Redis failed during a job", error, task=self.func_name)
            except Exception:
                # The sweeper is the retry, so RQ need not keep the job, or its traceback.
                logs.logger.exception("a job failed", extra={"facts": {"task": self.func_name}})

    return Task


def _check_eviction(store: Store) -> None:
    """Every match has an expiry, so even the `volatile-*` policies would evict parts of it."""
    with suppress(redis.ResponseError):  # INFO can be forbidden
        memory = store.link.client.info("memory")
        if memory.get("maxmemory") and memory.get("maxmemory_policy") != "noeviction":
            logs.warn("Redis will lose matches when it is full; set maxmemory-policy noeviction")


def _work(store: Store, queues: list[str], tasks: Tasks) -> None:
    """RQ quits when Redis is full, or fails outside the wait for a job."""
    # A connection of its own, since RQ lengthens the time-out for its blocking reads.
    connection, job_class = connect(store.queue_link.url), _job_class(tasks)
    worker, quiet_until = None, 0.0
    while True:
        try:
            _check_eviction(store)
            worker = _Worker(
                queues,
                connection=connection,
                serializer=JSONSerializer,
                job_class=job_class,
                worker_ttl=20,
                log_job_description=False,
            )
            worker.work(logging_level="WARNING")
        except StopRequested:
            return
        except REDIS_ERRORS as error:
            if time.monotonic() >= quiet_until:
                logs.warn("waiting for Redis", error)
                quiet_until = time.monotonic() + _COMPLAINT_SECONDS
        for number in (signal.SIGINT, signal.SIGTERM):  # RQ leaves its handlers behind
            signal.signal(number, signal.SIG_DFL)
        if worker and worker.asked_to_stop:
            return
        time.sleep(_PAUSE_SECONDS)


def run(settings: Settings, duty: str) -> None:
    logs.configure(settings.log_level)
    store = Store(settings)
    if duty == "webhooks":
        tasks = [SEND_WEBHOOK.done_by(WebhookJobs(store, settings).webhook)]
        sweep, queues = sweep_webhooks, [WEBHOOKS]
    else:
        bots = BotJobs(store, settings)
        tasks = [
            PLAY_TURN.done_by(bots.turn),
            GIVE_HINT.done_by(bots.hint),
            CHOOSE_MOVE.done_by(bots.bot_move),
        ]
        sweep, queues = sweep_matches, list(BOT_QUEUES)
    threading.Thread(target=keep_sweeping, args=(sweep, store), daemon=True).start()
    _work(store, queues, dict(tasks))


if __name__ == "__main__":
    run(inherited_settings(), sys.argv[1])
