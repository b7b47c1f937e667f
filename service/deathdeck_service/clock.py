"""Time as the service stores it: milliseconds since 1970."""

import time
from datetime import UTC, datetime
from functools import lru_cache


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def rfc3339(ms: int) -> str:
    return f"{_second(ms // 1000)}.{ms % 1000:03}Z"


@lru_cache(maxsize=16)  # every request's log line asks
def _second(seconds: int) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%S}"


def let_others_run() -> None:
    """Yields to other greenlets. After `sleep(0)`, gevent would not poll its sockets."""
    time.sleep(0.001)
