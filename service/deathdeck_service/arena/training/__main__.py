"""Fits one network: `python -m deathdeck_service.arena.training duel`.

Each generation plays deals with the network so far, then moves its outputs towards what followed
each position (temporal differences, TD(λ)). It is several times faster on a compiled wheel.
"""

import argparse
from collections import deque
from pathlib import Path
from random import Random

import numpy as np

import deathdeck.bots
from deathdeck.bots.network import Network
from deathdeck_service.arena.training.learner import Generation, Learner
from deathdeck_service.arena.training.self_play import play_piles, play_tricks

WEIGHTS = Path(deathdeck.bots.__file__).with_name("weights")
# name: one deal of it, hidden units, λ, deals a generation
NETWORKS = {
    "duel": (play_piles("death-joker", [2]), 32, 0.75, 2000),
    "crowd": (
        play_piles("death-joker", [3, 4, 4, 4, 4, 5, 6, 8]),
        24,
        0.75,
        800,
    ),
    "triple": (play_piles("triple-death", [4]), 24, 0.75, 600),
    "tricks": (play_tricks, 24, 0.6, 1000),
}
GENERATIONS_KEPT = 20
BATCH = 1024


def fit(name: str, generations: int, resume: bool, seed: int) -> None:
    play, hidden, decay, deals = NETWORKS[name]
    random, rng = Random(f"fit:{name}:{seed}"), np.random.default_rng(seed)
    path = WEIGHTS / f"{name}.txt"
    text = path.read_text() if resume else None
    learner, kept = None, deque[Generation](maxlen=GENERATIONS_KEPT)
    for number in range(generations):
        network = Network(text) if text else None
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
        path.write_text(text)
        print(f"generation {number + 1}: won {newest.results[:, 0].mean():.1%}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=NETWORKS)
    parser.add_argument("--generations", type=int, default=40)
    parser.add_argument("--resume", action="store_true", help="start from the installed weights")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    fit(given.network, given.generations, given.resume, given.seed)
