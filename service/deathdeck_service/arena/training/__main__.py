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
from deathdeck_service.arena.training.runs import Play
from deathdeck_service.arena.training.tells import DEALS, count_tells
from deathdeck_service.arena.training.tricks import play_tricks


class Lesson(NamedTuple):
    network: str
    play: Play
    generations: int
    start: str | None = None
    """The network that it goes on from."""


_DUEL = partial(play_piles, "death-joker", [2])
_CROWD = partial(play_piles, "death-joker", [3, 3, *[4] * 12, 5, 6, 8])
_TRIPLE = partial(play_piles, "triple-death", [4])
STAGES = [
    [[Lesson("duel", _DUEL, 500)], [Lesson("tricks", play_tricks, 1000)]],
    [
        [Lesson("duel", _DUEL, 320, "duel"), Lesson("tricks", play_tricks, 1000, "tricks")],
        [
            Lesson("crowd", _CROWD, 200, "duel"),
            Lesson("triple", _TRIPLE, 120, "crowd"),
            Lesson("triple", _TRIPLE, 150, "triple"),
        ],
    ],
]
"""The courses of a stage run side by side, and the lessons of a course in turn."""


def take_course(
    folder: Path, seed: int, length: float, known: dict[str, str], course: list[Lesson]
) -> dict[str, str]:
    """`known` has the weights of the earlier stages. It returns them with its own."""
    torch.set_num_threads(1)  # More would change the order of sums, and so the weights.
    gc.disable()  # Self-play makes many objects and no cycles.
    for network, play, generations, start in course:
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
        for courses in STAGES:
            for learned in pool.map(
                partial(take_course, folder, seed, length, known.copy()), courses
            ):
                known |= learned
    tricks = Network(json.loads(known["tricks"]))
    tells = count_tells(tricks, round(DEALS * length), Random(f"tells {seed}"))
    (folder / "tells.json").write_text(json.dumps(tells, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
