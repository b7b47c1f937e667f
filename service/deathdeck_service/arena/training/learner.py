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
    as_tensor,
    export,
    load_weights,
    new_layers,
    predict,
    predict_rows,
)
from deathdeck_service.arena.training.self_play import play_deals
from deathdeck_service.arena.training.trajectories import Play, Trajectory

DEALS_A_GENERATION = 250
_GENERATIONS_KEPT = 40
_BATCH = 512
_WEIGHT_DECAY = 0.05
_LAST_DECAY = 0.6
"""The λ of TD(λ). It starts higher, since a new network has only outcomes to go by."""


class Schedule(NamedTuple):
    rates: tuple[float, float]
    """The first and the last learning rate."""
    first_decay: float
    reuse: float
    """How often a position is learned from, on average."""
    averaging: float
    """The decay of the weights' moving average, which plays since it is steadier."""


FROM_SCRATCH = Schedule((0.002, 0.0001), 0.9, 2.5, 0.97)
FINE_TUNING = Schedule((0.0008, 0.00003), 0.75, 4.0, 0.99)


def _targets(trajectories: list[Trajectory], outputs: Tensor, decay: float) -> Tensor:
    lengths = np.array([len(trajectory.positions) for trajectory in trajectories])
    ends, predicted = np.cumsum(lengths) - 1, outputs.numpy()
    targets = np.empty_like(predicted)
    targets[ends] = [trajectory.result for trajectory in trajectories]
    for back in range(1, lengths.max()):
        at = ends[lengths > back] - back
        targets[at] = decay * targets[at + 1] + (1 - decay) * predicted[at + 1]
    return torch.from_numpy(targets)


def _positions(trajectories: list[Trajectory]) -> Tensor:
    return as_tensor([row for trajectory in trajectories for row in trajectory.positions])


class Learner:
    """Trains one network, from scratch or from the weights in `start`."""

    def __init__(self, play: Play, random: Random, start: str | None = None) -> None:
        torch.manual_seed(random.getrandbits(32))

        def at_random(positions: list[bytes]) -> list[list[float]]:
            return [[random.random(), 1.0, 0.5] for _ in positions]

        self._play, self._random = play, random
        self._schedule = FINE_TUNING if start else FROM_SCRATCH
        self._inputs = Inputs(_positions(play_deals(play, 400, random, at_random, at_random)))
        self._layers = new_layers(self._inputs)
        if start:
            load_weights(self._inputs, self._layers, json.loads(start))
        self._optimiser = torch.optim.AdamW(
            self._layers.parameters(), weight_decay=_WEIGHT_DECAY, fused=True
        )
        average = get_ema_multi_avg_fn(self._schedule.averaging)
        self._averaged = AveragedModel(self._layers, multi_avg_fn=average)

    def learn(self, generations: int, path: Path) -> None:
        """Train, and write the weights to `path` every ten generations."""
        inputs, averaged, schedule = self._inputs, self._averaged.module, self._schedule
        kept, league = deque[tuple[Tensor, Tensor]](maxlen=_GENERATIONS_KEPT), [deepcopy(averaged)]
        for number in trange(generations, desc=path.stem, mininterval=10):
            past = partial(predict_rows, inputs, self._random.choice(league[len(league) // 4 :]))
            present = partial(predict_rows, inputs, averaged)
            trajectories = play_deals(self._play, DEALS_A_GENERATION, self._random, present, past)
            positions, done = _positions(trajectories), number / generations
            decay = float(np.interp(done, (0, 0.25), (schedule.first_decay, _LAST_DECAY)))
            kept.append(
                (positions, _targets(trajectories, predict(inputs, averaged, positions), decay))
            )
            self._optimiser.param_groups[0]["lr"] = float(np.interp(done, (0, 1), schedule.rates))
            known, targets = (torch.cat(column) for column in zip(*kept, strict=True))
            for _ in range(round(schedule.reuse * len(positions) / _BATCH)):
                batch = torch.randint(len(known), (_BATCH,))
                self._step(known[batch], targets[batch])
            if (generations - 1 - number) % 10 == 0:
                league.append(deepcopy(averaged))
                path.write_text(json.dumps(export(inputs, averaged), separators=(",", ":")) + "\n")

    def _step(self, positions: Tensor, targets: Tensor) -> None:
        loss = binary_cross_entropy_with_logits(self._layers(self._inputs(positions)), targets)
        self._optimiser.zero_grad()
        loss.backward()
        self._optimiser.step()
        self._averaged.update_parameters(self._layers)
