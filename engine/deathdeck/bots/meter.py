"""Counts a search's work against its budget."""

from typing import Final

from deathdeck.bots.interface import Budget

DEFAULT_ITERATIONS: Final = 1000
MIN_ITERATIONS: Final = 32
"""Made even when time is up, so that a busy machine still finds how a small hand goes out."""
MAX_ITERATIONS: Final = 100_000
"""Bounds a search whose time never runs out."""


class Meter:
    """Counts iterations. An iteration is one position evaluated."""

    def __init__(self, budget: Budget) -> None:
        self.used = 0
        self._out_of_time = budget.out_of_time
        self._most = DEFAULT_ITERATIONS if budget.out_of_time is None else MAX_ITERATIONS
        if budget.iterations is not None:
            self._most = int(budget.iterations)

    def spent(self) -> bool:
        if self._out_of_time is not None and self._out_of_time():
            self._most = min(self._most, MIN_ITERATIONS)
        return self.used >= self._most
