"""A small fitted network that turns a position's features into its prospects."""

import struct
from functools import cache
from importlib.resources import files
from math import exp
from operator import mul
from typing import Final

SCALE: Final = 4096
"""Weights are whole multiples of 1 / SCALE, so that every build computes the same sums."""
_LANE_BITS: Final = 32


def squash(odds: float) -> float:
    return 1.0 / (1.0 + exp(-max(-30.0, min(30.0, odds))))


class Network:
    """One hidden layer and two outputs: the chance to win the deal, and how safe the seat is.

    `text` has a line of weights for each feature, then the hidden biases, then a line for each
    output with its bias last.
    """

    def __init__(self, text: str) -> None:
        *rows, biases, win, safe = [[int(w) for w in line.split()] for line in text.splitlines()]
        self._win: list[int] = win
        self._safe: list[int] = safe
        # A row is packed into one long integer, a lane for each hidden unit, so that one
        # multiplication serves them all. Lanes are offset, or a negative sum would borrow.
        self._rows = [_pack(row) for row in rows]
        self._offsets = _pack([1 << _LANE_BITS - 1] * len(biases))
        self._start = _pack(biases) + self._offsets
        self._lanes = struct.Struct(f"<{len(biases)}i")

    def weigh(self, features: list[int], first: int = 0) -> int:
        """What some features, numbered from `first`, add to the hidden layer. These sums add up."""
        total: int = sum(map(mul, features, self._rows[first:] if first else self._rows))
        return total

    def worth(self, weighed: int, caution: float) -> float:
        """From 0 to 1: the two outputs, mixed from all winning (0) to all safety (1)."""
        packed = (self._start + weighed) ^ self._offsets
        hidden: tuple[int, ...] = self._lanes.unpack(packed.to_bytes(self._lanes.size, "little"))
        to_win, to_safe = self._win, self._safe
        win, safe = to_win[-1] * SCALE, to_safe[-1] * SCALE
        for unit, level in enumerate(hidden):
            if level > 0:
                win += level * to_win[unit]
                safe += level * to_safe[unit]
        return mix(squash(win / (SCALE * SCALE)), squash(safe / (SCALE * SCALE)), caution)


@cache
def shipped(name: str) -> Network:
    """One of the networks in the package's `weights` folder."""
    return Network(files("deathdeck.bots").joinpath(f"weights/{name}.txt").read_text("ascii"))


def mix(win: float, safe: float, caution: float) -> float:
    return win + caution * (safe - win)


def _pack(weights: list[int]) -> int:
    return sum(weight << _LANE_BITS * lane for lane, weight in enumerate(weights))
