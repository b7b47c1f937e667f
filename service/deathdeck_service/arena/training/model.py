"""The network in PyTorch while it is being fitted, and its weights as `Network` reads them."""

from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from deathdeck.bots.network import FIRST_SCALE, SECOND_SCALE
from deathdeck_service.arena.training.trajectories import Outputs

FIRST_UNITS, SECOND_UNITS = 128, 32
_FEW_VALUES = 5


def as_tensor(positions: list[bytes]) -> Tensor:
    joined = bytearray().join(positions)
    return torch.frombuffer(joined, dtype=torch.uint8).view(len(positions), -1)


def _knots(values: Any) -> list[int]:
    """Where a feature's line may bend: at its quantiles, and so most finely where it is common."""
    above_zero = values[values > 0]
    if not len(above_zero) or above_zero.max() <= _FEW_VALUES:
        return list(range(1, int(values.max(initial=1)) + 1))
    shares = [0.02, 0.15, 0.4, 0.65, 0.88, 0.998]
    return sorted({int(knot) for knot in np.quantile(above_zero, shares, method="nearest")})


class Inputs:
    """Turns each feature into ramps, one from each of its knots to the next."""

    def __init__(self, sample: Tensor) -> None:
        self.knots = [_knots(column) for column in sample.numpy().T]
        ramps = [(n, *ends) for n, knots in enumerate(self.knots) for ends in pairwise([0, *knots])]
        self._features, lows, highs = torch.tensor(ramps).T
        self._lows, self._slopes = lows[:, None].float(), 1 / (highs - lows)[:, None]
        self.means = torch.zeros(len(ramps))
        self.means = self(sample[:: len(sample) // 50_000 + 1]).mean(0)

    def __call__(self, positions: Tensor) -> Tensor:
        # Rows are much quicker to pick than columns.
        ramps = positions.T.float().contiguous().index_select(0, self._features)
        return ramps.sub_(self._lows).mul_(self._slopes).clamp_(0, 1).sub_(self.means[:, None]).T


def new_layers(inputs: Inputs) -> Any:
    return nn.Sequential(
        nn.Linear(len(inputs.means), FIRST_UNITS),
        nn.ReLU(),
        nn.Linear(FIRST_UNITS, SECOND_UNITS),
        nn.ReLU(),
        nn.Linear(SECOND_UNITS, 3),
    )


def predict(inputs: Inputs, layers: Any, positions: Tensor) -> Tensor:
    with torch.no_grad():
        return torch.cat([layers(inputs(part)).sigmoid() for part in positions.split(384)])


def predict_rows(inputs: Inputs, layers: Any, positions: list[bytes]) -> list[Outputs]:
    outputs: list[Outputs] = predict(inputs, layers, as_tensor(positions)).tolist()
    return outputs


def export(inputs: Inputs, layers: Any) -> dict[str, object]:
    def whole(weights: Tensor, scale: int) -> Any:
        return (weights * scale).round().long().tolist()

    first, _, second, _, last = layers
    by_feature = first.weight.T.split([len(knots) for knots in inputs.knots])
    return {
        "knots": inputs.knots,
        "first": [whole(ramps.cumsum(0), FIRST_SCALE) for ramps in by_feature],
        "first_biases": whole(first.bias - first.weight @ inputs.means, FIRST_SCALE),
        "second": whole(second.weight.T, SECOND_SCALE),
        "second_biases": whole(second.bias, SECOND_SCALE),
        "outputs": whole(torch.column_stack([last.weight, last.bias])[:2], SECOND_SCALE),
    }


def load_weights(inputs: Inputs, layers: Any, weights: dict[str, Any]) -> None:
    """Makes `layers` evaluate as another network does, whose knots may lie elsewhere."""
    first, _, second, _, last = layers
    ramps = []
    for ours, theirs, rows in zip(inputs.knots, weights["knots"], weights["first"], strict=True):
        at_ours = [np.interp([0, *ours], [0, *theirs], [0, *unit]) for unit in np.transpose(rows)]
        ramps.append(torch.tensor(np.diff(at_ours)) / FIRST_SCALE)
    outputs = torch.tensor(weights["outputs"]) / SECOND_SCALE
    with torch.no_grad():
        first.weight.copy_(torch.cat(ramps, dim=1))
        biases = torch.tensor(weights["first_biases"]) / FIRST_SCALE
        first.bias.copy_(biases + first.weight @ inputs.means)
        second.weight.copy_(torch.tensor(weights["second"]).T / SECOND_SCALE)
        second.bias.copy_(torch.tensor(weights["second_biases"]) / SECOND_SCALE)
        last.weight.copy_(outputs[[0, 1, 0], :-1])  # The lead is not kept, but is like the win.
        last.bias.copy_(outputs[[0, 1, 0], -1])
