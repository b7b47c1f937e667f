"""Work that is done again and again, on each Redis server apart."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from deathdeck_service.logs import logger, should_log
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.errors import REDIS_ERRORS, warn_of

_PAUSE_AFTER_FAILURE = 0.2


@contextmanager
def log_errors(complaint: str) -> Iterator[None]:
    """For one round of a loop that must never end."""
    try:
        yield
    except Exception as error:
        if should_log(complaint, type(error)):
            if isinstance(error, REDIS_ERRORS):
                warn_of(complaint, error)
            else:
                logger.exception(complaint)
        time.sleep(_PAUSE_AFTER_FAILURE)


def start_loop(
    connection: RedisConnection,
    work: Callable[[str], None],
    pause: float,
    complaint: str,
    stopped: threading.Event | None = None,
) -> None:
    """Gives `work` the buckets of each server in turn. One that is down holds up no other."""
    stop, busy = stopped or threading.Event(), set[str]()

    def one_round(buckets: str) -> None:
        with log_errors(complaint):
            work(buckets)
        busy.discard(buckets)

    def keep_going() -> None:
        while not stop.is_set():
            with log_errors(complaint):
                for buckets in set(connection.servers().values()) - busy:
                    busy.add(buckets)
                    if connection.cluster:
                        threading.Thread(target=one_round, args=(buckets,), daemon=True).start()
                    else:
                        one_round(buckets)
            time.sleep(pause)

    threading.Thread(target=keep_going, daemon=True).start()
