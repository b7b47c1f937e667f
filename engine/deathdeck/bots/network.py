"""A small neural network that evaluates a position from its features."""

import json
import struct
from functools import cache
from importlib.resources import files
from math import exp
from typing import Any, Final

FIRST_SCALE: Final = 512
SECOND_SCALE: Final = 1024
"""Weights are whole multiples of one over their scale, so every build computes the same sums."""


def sigmoid(odds: float) -> float:
    return 1.0 / (1.0 + exp(-max(-30.0, min(30.0, odds))))


def mix(win: float, safe: float, caution: float) -> float:
    return win + caution * (safe - win)


class VectorPacker:
    """Packs a layer's units into one long integer, so that one addition adds them all."""

    def __init__(self, units: int, code: str) -> None:
        self._layout = struct.Struct(f"<{units}{code}")
        self._bytes: int = self._layout.size
        lane = 8 * self._bytes // units
        self._signs: int = sum([1 << lane * (unit + 1) - 1 for unit in range(units)])
        self._all: int = (1 << 8 * self._bytes) - 1

    def pack(self, weights: list[int]) -> int:
        return (int.from_bytes(self._layout.pack(*weights), "little") ^ self._signs) - self._signs

    def unpack(self, total: int) -> tuple[int, ...]:
        packed = ((total + self._signs) ^ self._signs) & self._all
        return self._layout.unpack(packed.to_bytes(self._bytes, "little"))


class Network:
    """Two hidden layers, and two outputs: the chance to win the deal, and how safe the seat is.

    A feature is a whole number from 0. It has a row of weights at each of its `knots`. Between
    them, and from nothing at 0, straight lines join the rows. Past the last, nothing changes.
    """

    def __init__(self, weights: dict[str, Any]) -> None:
        self._knots: list[list[int]] = weights["knots"]
        self._at_knots: list[list[list[int]]] = weights["first"]
        self._first = VectorPacker(len(weights["first_biases"]), "h")
        self._second = VectorPacker(len(weights["second_biases"]), "i")
        self._rows = [[0] * (knots[-1] + 1) for knots in self._knots]
        """By feature and value, each packed when it is first needed."""
        self._first_biases = self._first.pack(weights["first_biases"])
        self._second_rows = [self._second.pack(row) for row in weights["second"]]
        self._second_biases = self._second.pack(weights["second_biases"]) * FIRST_SCALE
        self._win: list[int] = weights["outputs"][0]
        self._safe: list[int] = weights["outputs"][1]
        """Each has its bias last."""

    def accumulate(self, features: list[int], first: int = 0) -> int:
        """Sum the first layer's rows for features numbered from `first`. Such sums can be added."""
        total, number = 0, first
        for value in features:
            if value:
                rows = self._rows[number]
                if value >= len(rows):
                    value = len(rows) - 1
                total += rows[value] or self._make_row(number, value)
            number += 1
        return total

    def _make_row(self, number: int, value: int) -> int:
        knots, rows = self._knots[number], self._at_knots[number]
        above = len([knot for knot in knots if knot < value])
        low, below = (knots[above - 1], rows[above - 1]) if above else (0, [0] * len(rows[0]))
        part, span = value - low, knots[above] - low
        row = [
            w + (2 * (rows[above][n] - w) * part + span) // (2 * span) for n, w in enumerate(below)
        ]
        self._rows[number][value] = self._first.pack(row)
        return self._rows[number][value]

    def evaluate(self, accumulator: int, caution: float) -> float:
        """Return a value from 0 to 1: the win output at `caution` 0, and the safety one at 1."""
        total, rows = self._second_biases, self._second_rows
        for unit, level in enumerate(self._first.unpack(self._first_biases + accumulator)):
            if level > 0:
                total += level * rows[unit]
        to_win, to_safe, scale = self._win, self._safe, FIRST_SCALE * SECOND_SCALE
        win, safe = to_win[-1] * scale, to_safe[-1] * scale
        for unit, level in enumerate(self._second.unpack(total)):
            if level > 0:
                win += level * to_win[unit]
                safe += level * to_safe[unit]
        scale *= SECOND_SCALE
        return mix(sigmoid(win / scale), sigmoid(safe / scale), caution)


@cache
def load_network(name: str) -> Network:
    """Load one of the networks in the package's `weights` folder."""
    return Network(
        json.loads(files("deathdeck.bots").joinpath(f"weights/{name}.json").read_bytes())
    )
