"""`python -m deathdeck_service.arena.training`."""

import gc
import json
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

import click
import torch

from deathdeck.bots.network import Network
from deathdeck_service.arena.training.learner import Learner
from deathdeck_service.arena.training.piles import play_piles
from deathdeck_service.arena.training.tells import DEALS, count_tells
from deathdeck_service.arena.training.trajectories import Play
from deathdeck_service.arena.training.tricks import play_tricks


class Job(NamedTuple):
    network: str
    play: Play
    generations: int
    start: str | None = None
    """The network whose weights it starts from."""


_DUEL = partial(play_piles, "death-joker", [2])
_CROWD = partial(play_piles, "death-joker", [3, 3, *[4] * 12, 5, 6, 8])
_TRIPLE = partial(play_piles, "triple-death", [4])
STAGES = [
    [[Job("duel", _DUEL, 500)], [Job("tricks", play_tricks, 1000)]],
    [
        [Job("duel", _DUEL, 320, "duel"), Job("tricks", play_tricks, 1000, "tricks")],
        [
            Job("crowd", _CROWD, 200, "duel"),
            Job("triple", _TRIPLE, 120, "crowd"),
            Job("triple", _TRIPLE, 150, "triple"),
        ],
    ],
]
"""The lists of a stage run in parallel, and the jobs of a list in order."""


def run_jobs(
    folder: Path, seed: int, length: float, known: dict[str, str], jobs: list[Job]
) -> dict[str, str]:
    """Train each job's network. Return `known`, the earlier stages' weights, with the new ones."""
    torch.set_num_threads(1)  # More would change the order of sums, and so the weights.
    gc.disable()  # Self-play makes many objects and no cycles.
    for network, play, generations, start in jobs:
        learner = Learner(play, Random(f"{network} {seed}{start or ''}"), known.get(start or ""))
        path = folder / f"{network}.json"
        learner.learn(max(1, round(generations * length)), path)
        known[network] = path.read_text()
    return known


@click.command(context_settings={"show_default": True})
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--seed", default=0, help="It fixes the cards, the exploring and the first weights.")
@click.option("--length", type=click.FloatRange(0, 100), default=1.0, help="Times the usual deals.")
def main(folder: Path, seed: int, length: float) -> None:
    """Fit the networks of the hard bot from nothing, and write their weights to FOLDER."""
    known: dict[str, str] = {}
    with ProcessPoolExecutor(2) as pool:
        for sequences in STAGES:
            for learned in pool.map(
                partial(run_jobs, folder, seed, length, known.copy()), sequences
            ):
                known |= learned
    tricks = Network(json.loads(known["tricks"]))
    tells = count_tells(tricks, round(DEALS * length), Random(f"tells {seed}"))
    (folder / "tells.json").write_text(json.dumps(tells, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
