"""Fits one of the hard bot's networks by self-play: `python -m tests.bench.fit duel`.

Each generation plays deals with the network so far, then moves its outputs towards what followed
each position (temporal differences, TD(λ)). It is several times faster on a compiled wheel.
"""

import argparse
import importlib
from collections import deque
from pathlib import Path
from random import Random

import numpy as np

from deathdeck.bots.network import SCALE, Network
from tests.bench.self_play import play_piles, play_tricks

WEIGHTS = Path(__file__).parents[2] / "engine/deathdeck/bots/weights"
# name: what it plays, one deal of it, hidden units, λ, deals a generation
NETWORKS = {
    "duel": ("two-seat Death Joker", play_piles("death-joker", [2]), 32, 0.75, 2000),
    "crowd": (
        "Death Joker with three seats or more",
        play_piles("death-joker", [3, 4, 4, 4, 4, 5, 6, 8]),
        24,
        0.75,
        800,
    ),
    "triple": ("Triple Death", play_piles("triple-death", [4]), 24, 0.75, 600),
    "tricks": ("Life after Death", play_tricks, 24, 0.6, 1000),
}
GENERATIONS_KEPT = 20
BATCH = 1024


class Learner:
    """The network in floating point, over standardised features, trained with Adam."""

    def __init__(self, features, hidden, text, rng):
        self.mean, self.spread = features.mean(0), np.maximum(features.std(0), 0.3)
        if text is None:
            inputs = features.shape[1]
            first = rng.normal(0, 0.5 / inputs**0.5, (inputs, hidden))
            layers = [first, np.zeros(hidden), rng.normal(0, 0.1, (hidden, 2)), np.zeros(2)]
        else:
            *rows, biases, win, safe = [
                np.array(line.split(), float) / SCALE for line in text.splitlines()
            ]
            rows, last = np.array(rows), np.array([win, safe]).T
            layers = [rows * self.spread[:, None], biases + self.mean @ rows, last[:-1], last[-1]]
        self.layers = [layer.astype(np.float32) for layer in layers]
        self.momenta = [np.zeros_like(layer) for layer in self.layers]
        self.squares = [np.zeros_like(layer) for layer in self.layers]
        self.steps = 0

    def standardise(self, features):
        return (features - self.mean) / self.spread

    def forward(self, inputs):
        first, biases, last, offsets = self.layers
        hidden = np.maximum(inputs @ first + biases, 0)
        return hidden, 1 / (1 + np.exp(-np.clip(hidden @ last + offsets, -30, 30)))

    def learn(self, inputs, targets, rate):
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

    def text(self):
        """The weights as `Network` reads them, with the standardising folded in."""
        first, biases, last, offsets = self.layers
        rows = np.rint(first / self.spread[:, None] * SCALE)
        lines = [*rows, biases * SCALE - self.mean @ rows, *np.vstack([last, offsets]).T * SCALE]
        return "".join(" ".join(str(round(w)) for w in line) + "\n" for line in lines)


class Generation:
    """Every position that the network's seats passed through, and how their deals ended."""

    def __init__(self, runs):
        runs = [(positions, result) for positions, result in runs if positions]
        self.features = np.array([row for positions, _ in runs for row in positions], np.float32)
        self.results = np.array([result for _, result in runs], np.float32)
        self.lengths = np.array([len(positions) for positions, _ in runs])
        self.ends = np.cumsum(self.lengths) - 1

    def targets(self, outputs, decay):
        targets = np.empty_like(outputs)
        targets[self.ends] = self.results
        for back in range(1, self.lengths.max()):
            at = self.ends[self.lengths > back] - back
            targets[at] = decay * targets[at + 1] + (1 - decay) * outputs[at + 1]
        return targets


def fit(name, generations, resume, seed):
    title, play, hidden, decay, deals = NETWORKS[name]
    random, rng = Random(f"fit:{name}:{seed}"), np.random.default_rng(seed)
    text = importlib.import_module(f"deathdeck.bots.weights.{name}").WEIGHTS if resume else None
    learner, kept = None, deque(maxlen=GENERATIONS_KEPT)
    for number in range(generations):
        network = text and Network(text)
        newest = Generation([run for _ in range(deals) for run in play(network, random)])
        learner = learner or Learner(newest.features, hidden, text, rng)
        newest.features = learner.standardise(newest.features)
        kept.append(newest)
        every_input = np.vstack([generation.features for generation in kept])
        rate = 0.0015 * (1 - number / generations) ** 2 + 0.00005
        for _ in range(2):
            targets = np.vstack([g.targets(learner.forward(g.features)[1], decay) for g in kept])
            for batch in np.array_split(rng.permutation(len(targets)), len(targets) // BATCH):
                learner.learn(every_input[batch], targets[batch], rate)
        text = learner.text()
        (WEIGHTS / f"{name}.py").write_text(
            f'"""For {title}. Written by `python -m tests.bench.fit {name}`."""\n\n'
            f'# ruff: noqa: E501\nWEIGHTS = """\\\n{text}"""\n'
        )
        print(f"generation {number + 1}: won {newest.results[:, 0].mean():.1%}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=NETWORKS)
    parser.add_argument("--generations", type=int, default=40)
    parser.add_argument("--resume", action="store_true", help="start from the installed weights")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    fit(given.network, given.generations, given.resume, given.seed)
