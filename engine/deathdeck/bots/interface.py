"""What a bot is given, and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from deathdeck.types import Event, Move, SeatView


@dataclass(frozen=True)
class Budget:
    """How long a bot may search: until either limit is met.

    The engine has no clock, so a limit in time is a function that the caller supplies.
    """

    iterations: int | None = None
    out_of_time: Callable[[], bool] | None = None


class Appraisal(NamedTuple):
    """Each legal move's chance to win the deal, as one of the networks estimates it."""

    network: str
    chances: dict[int, list[float]]
    """One for each sampled deal, in the same order for all moves, or one, if nothing is sampled."""


Bot = Callable[[SeatView, list[Event], Random, Budget], Move]
"""`bot(view, events, random, budget)` returns one of `view["you"]["legal_moves"]`.

`events` are those of the current deal as the seat saw them, or none if the history is unknown.
"""
