"""Counts a search's work against its budget."""

from typing import Final

from deathdeck.bots.interface import Budget

DEFAULT_ITERATIONS: Final = 1000
LEAST_ITERATIONS: Final = 32
"""Made however late it is, so that a busy or cold machine still sees a small hand go out."""
MOST_ITERATIONS: Final = 100_000
"""Bounds a search whose time never runs out."""


class Meter:
    """An iteration is one position judged."""

    def __init__(self, budget: Budget) -> None:
        self.used = 0
        self._out_of_time = budget.out_of_time
        self._most = DEFAULT_ITERATIONS if budget.out_of_time is None else MOST_ITERATIONS
        if budget.iterations is not None:
            self._most = int(budget.iterations)

    def spent(self) -> bool:
        if self._out_of_time is not None and self._out_of_time():
            self._most = min(self._most, LEAST_ITERATIONS)
        return self.used >= self._most
