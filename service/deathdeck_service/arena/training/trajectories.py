"""The types of self-play: a deal's queries to a network, and the trajectories that it leaves."""

from collections.abc import Callable, Generator
from random import Random
from typing import NamedTuple

Outputs = list[float]
"""The chance to win the deal, how safe the seat is, and its lead. The last only helps to learn."""
EXPLORATION = 0.03
PAST_SHARE = 0.12
"""The share of seats that an earlier network plays, so that old ways of playing stay beaten."""


class Trajectory(NamedTuple):
    """The features of positions that a seat passed through, and what came of the last."""

    positions: list[bytes]
    result: Outputs


class Query(NamedTuple):
    for_past_network: bool
    positions: list[bytes]


Episode = Generator[Query, list[Outputs], list[Trajectory]]
"""A generator, so that the queries of many deals can be answered in one batch."""
Play = Callable[[Random], Episode]
