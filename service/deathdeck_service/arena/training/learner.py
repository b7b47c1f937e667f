"""The network while it is being fitted, and the deals that it learns from."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from deathdeck.bots.network import SCALE
from deathdeck_service.arena.training.self_play import Run

Array = NDArray[np.floating[Any]]


class Learner:
    """The network in floating point, over standardised features, trained with Adam."""

    def __init__(
        self, features: Array, hidden: int, text: str | None, rng: np.random.Generator
    ) -> None:
        self.mean, self.spread = features.mean(0), np.maximum(features.std(0), 0.3)
        if text is None:
            inputs = features.shape[1]
            first = rng.normal(0, 0.5 / inputs**0.5, (inputs, hidden))
            layers = [first, np.zeros(hidden), rng.normal(0, 0.1, (hidden, 2)), np.zeros(2)]
        else:
            *lines, biases, win, safe = [
                np.array(line.split(), float) / SCALE for line in text.splitlines()
            ]
            rows, last = np.array(lines), np.array([win, safe]).T
            layers = [rows * self.spread[:, None], biases + self.mean @ rows, last[:-1], last[-1]]
        self.layers = [layer.astype(np.float32) for layer in layers]
        self.momenta = [np.zeros_like(layer) for layer in self.layers]
        self.squares = [np.zeros_like(layer) for layer in self.layers]
        self.steps = 0

    def standardise(self, features: Array) -> Array:
        scaled: Array = (features - self.mean) / self.spread
        return scaled

    def forward(self, inputs: Array) -> tuple[Array, Array]:
        first, biases, last, offsets = self.layers
        hidden = np.maximum(inputs @ first + biases, 0)
        return hidden, 1 / (1 + np.exp(-np.clip(hidden @ last + offsets, -30, 30)))

    def learn(self, inputs: Array, targets: Array, rate: float) -> None:
        hidden, outputs = self.forward(inputs)
        error = (outputs - targets) / len(inputs)
        back = error @ self.layers[2].T * (hidden > 0)
        slopes = [inputs.T @ back, back.sum(0), hidden.T @ error, error.sum(0)]
        self.steps += 1
        rate *= (1 - 0.999**self.steps) ** 0.5
        for layer, slope, momentum, square in zip(
            self.layers, slopes, self.momenta, self.squares, strict=True
        ):
            momentum += 0.1 * (slope - momentum)
            square += 0.001 * (slope**2 - square)
            layer -= rate * (momentum / (np.sqrt(square) + 1e-8) + 0.02 * layer)

    def text(self) -> str:
        """The weights as `Network` reads them, with the standardising folded in."""
        first, biases, last, offsets = self.layers
        rows = np.rint(first / self.spread[:, None] * SCALE)
        lines = [*rows, biases * SCALE - self.mean @ rows, *np.vstack([last, offsets]).T * SCALE]
        return "".join(" ".join(str(round(w)) for w in line) + "\n" for line in lines)


class Generation:
    """Every position that the network's seats passed through, and how their deals ended."""

    def __init__(self, runs: list[Run]) -> None:
        runs = [(positions, result) for positions, result in runs if positions]
        self.features: Array = np.array(
            [row for positions, _ in runs for row in positions], np.float32
        )
        self.results = np.array([result for _, result in runs], np.float32)
        self.lengths = np.array([len(positions) for positions, _ in runs])
        self.ends = np.cumsum(self.lengths) - 1

    def targets(self, outputs: Array, decay: float) -> Array:
        targets = np.empty_like(outputs)
        targets[self.ends] = self.results
        for back in range(1, self.lengths.max()):
            at = self.ends[self.lengths > back] - back
            targets[at] = decay * targets[at + 1] + (1 - decay) * outputs[at + 1]
        return targets
