"""The engine's speed beside OpenSpiel's, pure and compiled: `python -m tests.bench.engine`.

Each build runs in a process of its own. Every workload takes turns with OpenSpiel's in short
slices of CPU time, so that a busy machine slows both alike.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median

import pyspiel

from deathdeck import Match, visible_events
from deathdeck.bots import LEVELS, Budget
from deathdeck.bots.levels import think
from deathdeck.bots.meter import Meter
from deathdeck.games import GAMES
from deathdeck.moves import LAY_DOWN
from deploy.build_hook import compile_engine, reason_not_to_compile

ROOT = Path(__file__).parents[2]
TABLES = {
    "Death Joker, 2 seats": ("death-joker", 2),
    "Death Joker, 4 seats": ("death-joker", 4),
    "Triple Death": ("triple-death", 4),
    "Life after Death": ("life-after-death", 4),
}
# heading: decimal places
COLUMNS = {
    "decisions/s": 0,
    "OpenSpiel's": 0,
    "ratio": 2,
    "to its shortcut": 2,
    "copy, µs": 1,
    "search iterations/s": 0,
}
SLICE_SECONDS = 0.05


def rate(work):
    """What `work` gets done in a second of CPU. Each call returns how much it did."""
    done, started = 0, time.process_time()
    while (spent := time.process_time() - started) < SLICE_SECONDS:
        done += work()
    return done / spent


def crazy_eights(random, by_the_odds):
    """Random deals. Dealing is timed, as ours is, and only the players' decisions are counted.

    OpenSpiel's examples deal by the odds of `chance_outcomes`. With one deck the odds are even,
    so picking from `legal_actions` is a shortcut.
    """
    game, choice = pyspiel.load_game("crazy_eights"), random.choice

    def work():
        state, decisions = game.new_initial_state(), 0
        while not state.is_terminal():
            chance = state.is_chance_node()
            if chance and by_the_odds:
                outcomes, odds = zip(*state.chance_outcomes(), strict=True)
                state.apply_action(random.choices(outcomes, odds)[0])
            else:
                state.apply_action(choice(state.legal_actions()))
                decisions += not chance
        return decisions

    return work


def dealer(game_id, seats, random):
    game = GAMES[game_id]
    options = game.with_defaults({}, seats)
    return lambda: game.deal(options, seats, 0, random.randbytes(32))


def random_play(new_deal, random):
    choice = random.choice

    def work():
        deal = new_deal()
        while not deal.ending:
            seat = deal.turn
            move = choice(deal.legal_moves(seat))
            if move != LAY_DOWN:  # It would cut deals short.
                deal.apply(seat, move)
        return deal.moves

    return work


def copying(deal):
    return lambda: len([deal.copy() for _ in range(100)])


def searching(game, seats, random):
    """`hard` at positions from `medium`'s play, reading of the events included."""
    match, positions = Match(game, seats, seed="bench"), []
    events = match.deal()
    while (seat := match.turn) is not None:
        position = match.view(seat), visible_events(events, seat)
        if len(position[0]["you"]["legal_moves"]) > 2:
            positions.append(position)
        events += match.play(seat, LEVELS["medium"](*position, random, Budget()))

    def work():
        meter = Meter(Budget())
        think(*random.choice(positions), random, meter)
        return meter.used

    return work


def measure(slices):
    random, rows = Random(0), {}
    theirs = [crazy_eights(random, by_the_odds) for by_the_odds in (True, False)]
    for title, (game, seats) in TABLES.items():
        new_deal = dealer(game, seats, random)
        works = [random_play(new_deal, random), *theirs, copying(new_deal())]
        works.append(searching(game, seats, random))
        rates = [[rate(work) for work in works] for _ in range(slices)]
        figures = [
            (ours, usual, ours / usual, ours / shortcut, 1e6 / copies, iterations)
            for ours, usual, shortcut, copies, iterations in rates
        ]
        rows[title] = [median(column) for column in zip(*figures, strict=True)]
    return rows


def report(build, engine, slices):
    """Measure the package in the folder `engine`."""
    command = [sys.executable, "-m", "tests.bench.engine", "--json", f"--slices={slices}"]
    environment = os.environ | {"PYTHONPATH": str(engine)}
    rows = json.loads(subprocess.check_output(command, cwd=ROOT, env=environment))
    print(f"\n{build:20}", *COLUMNS, sep="  ")
    for title, figures in rows.items():
        cells = [
            f"{figure:{len(name)},.{places}f}"
            for figure, (name, places) in zip(figures, COLUMNS.items(), strict=True)
        ]
        print(f"{title:20}", *cells, sep="  ", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--slices", type=int, default=21, help="timings behind each median")
    parser.add_argument("--json", action="store_true", help="only the installed build, as JSON")
    given = parser.parse_args()
    if given.json:
        print(json.dumps(measure(given.slices)))
        return
    report("Pure Python", ROOT / "engine", given.slices)
    if reason := reason_not_to_compile():
        print(f"\nNo compiled build: {reason}.")
        return
    with tempfile.TemporaryDirectory(prefix="deathdeck-bench-") as folder:
        compile_engine(ROOT / "engine", Path(folder))
        report("Compiled", folder, given.slices)


if __name__ == "__main__":
    main()
