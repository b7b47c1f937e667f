"""Work that is done again and again, on each Redis server apart."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from deathdeck_service.logs import logger, time_to_say
from deathdeck_service.store.errors import REDIS_ERRORS, warn_of
from deathdeck_service.store.link import Link

_PAUSE_AFTER_FAILURE = 0.2


@contextmanager
def surviving(complaint: str) -> Iterator[None]:
    """For one round of a loop that must never end."""
    try:
        yield
    except Exception as error:
        if time_to_say(complaint, type(error)):
            if isinstance(error, REDIS_ERRORS):
                warn_of(complaint, error)
            else:
                logger.exception(complaint)
        time.sleep(_PAUSE_AFTER_FAILURE)


def start_loop(
    link: Link,
    work: Callable[[str], None],
    pause: float,
    complaint: str,
    stopped: threading.Event | None = None,
) -> None:
    """Gives `work` the buckets of each server in turn. One that is down holds up no other."""
    stop, busy = stopped or threading.Event(), set[str]()

    def one_round(buckets: str) -> None:
        with surviving(complaint):
            work(buckets)
        busy.discard(buckets)

    def keep_going() -> None:
        while not stop.is_set():
            with surviving(complaint):
                for buckets in set(link.servers().values()) - busy:
                    busy.add(buckets)
                    if link.cluster:
                        threading.Thread(target=one_round, args=(buckets,), daemon=True).start()
                    else:
                        one_round(buckets)
            time.sleep(pause)

    threading.Thread(target=keep_going, daemon=True).start()
