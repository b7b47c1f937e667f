"""One RQ worker and its sweeper. When RQ gives up on Redis, a new worker takes its place."""

import signal
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from rq import SimpleWorker
from rq.exceptions import StopRequested
from rq.job import Job
from rq.serializers import JSONSerializer

from deathdeck_service import logs
from deathdeck_service.jobs import sweeper
from deathdeck_service.jobs.bots import BotJobs
from deathdeck_service.jobs.failures import contained
from deathdeck_service.jobs.players import PlayerJobs
from deathdeck_service.jobs.reviews import review_deal
from deathdeck_service.runtime.supervisor import inherited_settings
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store
from deathdeck_service.store.append_only import rewrite_if_asked
from deathdeck_service.store.errors import REDIS_ERRORS, warn_of
from deathdeck_service.store.loops import start_loop
from deathdeck_service.store.queues import (
    BOT_QUEUES,
    CHOOSE_MOVE,
    GIVE_HINT,
    PLAY_TURN,
    REVIEW_DEAL,
    Task,
)

Duties = dict[Task[Any], Callable[[Any], None]]
_PAUSE_SECONDS = 0.25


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


def _job_class(duties: Duties) -> type[Job]:
    tasks = {task.name: task for task in duties}

    class OwnJob(Job):
        """Names one of our tasks. RQ's own job would import whatever Redis told it to."""

        def perform(self) -> None:
            # The sweeper is the retry, so RQ need not keep the job, or its traceback.
            with contained("a job could not be read", None):
                task = tasks[str(self.func_name)]
                payload = task.codec.decode(self.args[0])
                with contained("a job failed", payload.get("match_id"), redis_too=True):
                    duties[task](payload)

    return OwnJob


def _work(store: Store, duties: Duties) -> None:
    """RQ quits when Redis is full, or fails outside the wait for a job."""
    # A connection of its own, since RQ lengthens the time-out for its blocking reads.
    connection, job_class, worker = store.queue_connection.new_client(), _job_class(duties), None
    while True:
        try:
            store.check()
            worker = _Worker(
                BOT_QUEUES,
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
            if logs.should_log("waiting", type(error)):
                warn_of("waiting for Redis", error)
        for number in (signal.SIGINT, signal.SIGTERM):  # RQ leaves its handlers behind
            signal.signal(number, signal.SIG_DFL)
        if worker and worker.asked_to_stop:
            return
        time.sleep(_PAUSE_SECONDS)


def run(settings: Settings) -> None:
    logs.configure(settings.log_level)
    store = Store(settings)
    store.start_monitor()
    bots, sweep = BotJobs(store, settings), partial(sweeper.sweep, store)
    start_loop(store.connection, sweep, sweeper.TICK_SECONDS, "could not sweep")
    rewrite = partial(rewrite_if_asked, store.connection)
    start_loop(store.connection, rewrite, 1, "could not rewrite the append-only file")
    PlayerJobs(store, settings).start()
    duties: Duties = {PLAY_TURN: bots.turn, GIVE_HINT: bots.hint, CHOOSE_MOVE: bots.bot_move}
    _work(store, duties | {REVIEW_DEAL: partial(review_deal, store)})


if __name__ == "__main__":
    run(inherited_settings())
