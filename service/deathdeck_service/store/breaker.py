"""A circuit breaker: after one call fails, the next ones fail at once instead of each waiting."""

import time


class CircuitBreaker:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._error: Exception | None = None
        self._open_until = 0.0

    @property
    def is_open(self) -> bool:
        return self._error is not None and time.monotonic() < self._open_until

    def trip(self, error: Exception) -> None:
        self._error, self._open_until = error, time.monotonic() + self._seconds

    def reset(self) -> None:
        self._error = None

    def check(self) -> None:
        """Raises the error that tripped it, while it is open."""
        if self._error and self.is_open:
            raise self._error.with_traceback(None)
