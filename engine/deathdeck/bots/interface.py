"""What a bot is given, and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from deathdeck.types import Event, Move, SeatView


@dataclass(frozen=True)
class Budget:
    """How long a bot may search: until either limit is met.

    The engine has no clock, so a limit in time is a function that the caller supplies.
    """

    iterations: int | None = None
    out_of_time: Callable[[], bool] | None = None


Bot = Callable[[SeatView, list[Event], Random, Budget], Move]
"""`bot(view, events, random, budget)` returns one of `view["you"]["legal_moves"]`.

`events` are those of the current deal as the seat saw them, or none if the history is unknown.
"""
