"""Background loops, which run separately for each Redis server."""

import threading
import time
from collections.abc import Callable

from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.errors import log_errors


def start_loop(
    connection: RedisConnection,
    work: Callable[[str], None],
    pause: float,
    error_message: str,
    stopped: threading.Event | None = None,
) -> None:
    """Repeats `work` with the buckets of each server. One that is down holds up no other."""
    stop, busy = stopped or threading.Event(), set[str]()

    def one_round(buckets: str) -> None:
        with log_errors(error_message):
            work(buckets)
        busy.discard(buckets)

    def loop() -> None:
        while not stop.is_set():
            with log_errors(error_message):
                for buckets in set(connection.servers().values()) - busy:
                    busy.add(buckets)
                    if connection.cluster:
                        threading.Thread(target=one_round, args=(buckets,), daemon=True).start()
                    else:
                        one_round(buckets)
            time.sleep(pause)

    threading.Thread(target=loop, daemon=True).start()
