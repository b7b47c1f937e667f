"""One RQ worker and its sweeper. When RQ gives up on Redis, the supervisor starts a new one."""

import sys
import threading
import time
from collections.abc import Callable

from rq import SimpleWorker
from rq.job import Job
from rq.serializers import JSONSerializer

from deathdeck.reading import Json
from deathdeck_service import logs
from deathdeck_service.jobs.bots import BotJobs
from deathdeck_service.jobs.sweeper import keep_sweeping, sweep_matches, sweep_webhooks
from deathdeck_service.jobs.webhooks import WebhookJobs
from deathdeck_service.runtime.supervisor import inherited_settings
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store
from deathdeck_service.store.connection import REDIS_ERRORS, connect
from deathdeck_service.store.formats import decode
from deathdeck_service.store.queues import BOT_QUEUES, WEBHOOKS

Tasks = dict[str, Callable[[Json], None]]


class _Worker(SimpleWorker):
    max_connection_wait_time = 1.0  # RQ would back off for up to a minute


def _job_class(tasks: Tasks) -> type[Job]:
    class Task(Job):
        """Names one of our tasks. RQ's own job would import whatever Redis told it to."""

        def perform(self) -> None:
            try:
                tasks[str(self.func_name)](decode(self.args[0]))
            except REDIS_ERRORS as error:
                logs.warn("Redis failed during a job", error, task=self.func_name)
            except Exception:
                # The sweeper is the retry, so RQ need not keep the job, or its traceback.
                logs.logger.exception("a job failed", extra={"facts": {"task": self.func_name}})

    return Task


def _wait_for(store: Store) -> None:
    attempts = 0
    while True:
        try:
            return store.ping()
        except REDIS_ERRORS as error:
            if attempts % 40 == 0:
                logs.warn("waiting for Redis", error)
            attempts += 1
            time.sleep(0.25)


def run(settings: Settings, duty: str) -> None:
    logs.configure(settings.log_level)
    store = Store(settings)
    _wait_for(store)
    tasks: Tasks
    if duty == "webhooks":
        tasks, sweep = {"webhook": WebhookJobs(store, settings).webhook}, sweep_webhooks
        queues = [WEBHOOKS]
    else:
        bots = BotJobs(store, settings)
        tasks = {"turn": bots.turn, "hint": bots.hint, "bot_move": bots.bot_move}
        sweep, queues = sweep_matches, list(BOT_QUEUES)
    threading.Thread(target=keep_sweeping, args=(sweep, store), daemon=True).start()
    try:
        _Worker(
            queues,
            # A connection of its own, since RQ lengthens the time-out for its blocking reads.
            connection=connect(store.queue_link.url),
            serializer=JSONSerializer,
            job_class=_job_class(tasks),
            worker_ttl=20,
            log_job_description=False,
        ).work(logging_level="WARNING")
    except REDIS_ERRORS as error:
        logs.warn("the worker lost Redis", error)


if __name__ == "__main__":
    run(inherited_settings(), sys.argv[1])
