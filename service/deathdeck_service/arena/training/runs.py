"""What a deal that is being played for training asks for, and what it leaves to learn from."""

from collections.abc import Callable, Generator
from random import Random
from typing import NamedTuple

Outputs = list[float]
"""The chance to win the deal, how safe the seat is, and its lead. The last only helps to learn."""
EXPLORATION = 0.03
PAST_SHARE = 0.12
"""Of seats: those that an earlier network plays, so that old ways of playing stay beaten."""


class Run(NamedTuple):
    """The features of positions that a seat passed through, and what came of the last."""

    positions: list[bytes]
    result: Outputs


class Question(NamedTuple):
    of_the_past: bool
    positions: list[bytes]


Playing = Generator[Question, list[Outputs], list[Run]]
"""A generator, so that the questions of many deals can be answered in one batch."""
Play = Callable[[Random], Playing]
