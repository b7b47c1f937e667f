"""Each legal move's chance to win the deal, and what a choice cost, by what the seat knew."""

from math import log, sqrt
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple, TypedDict

from deathdeck.bots.levels import strategy_for
from deathdeck.bots.network import sigmoid
from deathdeck.moves import read_move, write_move
from deathdeck.types import Event, Move, SeatView


class Calibration(NamedTuple):
    """Turns the odds of a network that learned against weaker seats into those among equals."""

    slope: float = 1.0
    shift: float = 0.0

    def __call__(self, chance: float) -> float:
        if chance <= 0 or chance >= 1:
            return chance
        return sigmoid(self.slope * log(chance / (1 - chance)) + self.shift)


CALIBRATIONS = {"crowd": Calibration(1.34, -0.08), "tricks": Calibration(0.84, -0.36)}
"""From `python -m tests.bench.review --fit`. The other networks need none."""
MIN_LOSS = 0.02
"""The networks' own noise: two searches of one position can differ by about this much."""


class Candidate(TypedDict):
    move: Move
    chance: float


class Judgement(TypedDict):
    move: Move
    best: Move
    chance: float
    loss: float


def _chances(view: SeatView, events: list[Event], random: Random) -> dict[int, list[float]]:
    """Each move's samples, moved so that their mean is the calibrated one."""
    network, found = strategy_for(view).appraise(view, events, random)
    calibrated = CALIBRATIONS.get(network, Calibration())
    shifts = {move: calibrated(fmean(raw)) - fmean(raw) for move, raw in found.items()}
    return {move: [one + shifts[move] for one in raw] for move, raw in found.items()}


def _rounded(samples: list[float]) -> float:
    return abs(round(fmean(samples), 3))  # never -0.0


def candidates(view: SeatView, events: list[Event], random: Random) -> list[Candidate]:
    """List the legal moves with their chances, best first."""
    chances = _chances(view, events, random)
    ranked = sorted(chances, key=lambda move: -fmean(chances[move]))
    return [{"move": write_move(move), "chance": _rounded(chances[move])} for move in ranked]


def judge(view: SeatView, events: list[Event], random: Random, move: Move) -> Judgement:
    """Compare a move with the best. It is its own `best` if the gap is within the noise."""
    chances, made = _chances(view, events, random), read_move(move).code()
    better = [other for other in chances if _clearly_better(chances[other], chances[made])]
    best = max(better, key=lambda other: fmean(chances[other]), default=made)
    chance = _rounded(chances[made])
    loss = round(_rounded(chances[best]) - chance, 3)
    return {"move": write_move(made), "best": write_move(best), "chance": chance, "loss": loss}


def _clearly_better(one: list[float], other: list[float]) -> bool:
    size = max(len(one), len(other))
    gaps = [one[n % len(one)] - other[n % len(other)] for n in range(size)]
    if fmean(gaps) <= MIN_LOSS:
        return False
    return size == 1 or fmean(gaps) > 2.5 * stdev(gaps) / sqrt(size)
