"""Learns from self-play by temporal differences, TD(λ)."""

import json
from collections import deque
from copy import deepcopy
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from tqdm import trange

from deathdeck_service.arena.training.model import (
    Inputs,
    answer,
    as_tensor,
    export,
    judge,
    new_layers,
    take_over,
)
from deathdeck_service.arena.training.runs import Play, Run
from deathdeck_service.arena.training.self_play import play_deals

DEALS_A_GENERATION = 250
_GENERATIONS_KEPT = 40
_BATCH = 512
_WEIGHT_DECAY = 0.05
_LAST_DECAY = 0.6
"""The λ of TD(λ). It starts higher, since a new network has only outcomes to go by."""


class Pace(NamedTuple):
    rates: tuple[float, float]
    """The first and the last."""
    first_decay: float
    reuse: float
    """How often a position is learned from, on average."""
    steadiness: float
    """The average of recent steps plays, since it is steadier than the latest."""


FROM_NOTHING = Pace((0.002, 0.0001), 0.9, 2.5, 0.97)
GOING_ON = Pace((0.0008, 0.00003), 0.75, 4.0, 0.99)


def _targets(runs: list[Run], outputs: Tensor, decay: float) -> Tensor:
    lengths = np.array([len(run.positions) for run in runs])
    ends, judged = np.cumsum(lengths) - 1, outputs.numpy()
    targets = np.empty_like(judged)
    targets[ends] = [run.result for run in runs]
    for back in range(1, lengths.max()):
        at = ends[lengths > back] - back
        targets[at] = decay * targets[at + 1] + (1 - decay) * judged[at + 1]
    return torch.from_numpy(targets)


def _positions(runs: list[Run]) -> Tensor:
    return as_tensor([row for run in runs for row in run.positions])


class Learner:
    """With `start`, it goes on from those weights."""

    def __init__(self, play: Play, random: Random, start: str | None = None) -> None:
        torch.manual_seed(random.getrandbits(32))

        def by_lot(positions: list[bytes]) -> list[list[float]]:
            return [[random.random(), 1.0, 0.5] for _ in positions]

        self._play, self._random, self._pace = play, random, GOING_ON if start else FROM_NOTHING
        self._inputs = Inputs(_positions(play_deals(play, 400, random, by_lot, by_lot)))
        self._layers = new_layers(self._inputs)
        if start:
            take_over(self._inputs, self._layers, json.loads(start))
        self._optimiser = torch.optim.AdamW(
            self._layers.parameters(), weight_decay=_WEIGHT_DECAY, fused=True
        )
        average = get_ema_multi_avg_fn(self._pace.steadiness)
        self._steady = AveragedModel(self._layers, multi_avg_fn=average)

    def learn(self, generations: int, path: Path) -> None:
        """It writes the weights to `path` as it goes."""
        inputs, steady, pace = self._inputs, self._steady.module, self._pace
        kept, league = deque[tuple[Tensor, Tensor]](maxlen=_GENERATIONS_KEPT), [deepcopy(steady)]
        for number in trange(generations, desc=path.stem, mininterval=10):
            past = partial(answer, inputs, self._random.choice(league[len(league) // 4 :]))
            present = partial(answer, inputs, steady)
            runs = play_deals(self._play, DEALS_A_GENERATION, self._random, present, past)
            positions, done = _positions(runs), number / generations
            decay = float(np.interp(done, (0, 0.25), (pace.first_decay, _LAST_DECAY)))
            kept.append((positions, _targets(runs, judge(inputs, steady, positions), decay)))
            self._optimiser.param_groups[0]["lr"] = float(np.interp(done, (0, 1), pace.rates))
            known, targets = (torch.cat(column) for column in zip(*kept, strict=True))
            for _ in range(round(pace.reuse * len(positions) / _BATCH)):
                batch = torch.randint(len(known), (_BATCH,))
                self._step(known[batch], targets[batch])
            if (generations - 1 - number) % 10 == 0:
                league.append(deepcopy(steady))
                path.write_text(json.dumps(export(inputs, steady), separators=(",", ":")) + "\n")

    def _step(self, positions: Tensor, targets: Tensor) -> None:
        loss = binary_cross_entropy_with_logits(self._layers(self._inputs(positions)), targets)
        self._optimiser.zero_grad()
        loss.backward()
        self._optimiser.step()
        self._steady.update_parameters(self._layers)
