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
from open_spiel.python import rl_environment

from deathdeck import Match, State, envs, visible_events
from deathdeck.bots import LEVELS, Budget
from deathdeck.bots.levels import think
from deathdeck.bots.meter import Meter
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
    "State/s": 0,
    "to OpenSpiel": 2,
    "to its shortcut": 2,
    "Match/s": 0,
    "to OpenSpiel ": 2,
    "env/s": 0,
    "to rl_environment": 2,
    "clone, µs": 1,
    "search iterations/s": 0,
}
SLICE_SECONDS = 0.05
LAY_DOWN = {"type": "lay_down"}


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


def their_environment(random):
    env, choice = rl_environment.Environment("crazy_eights"), random.choice

    def work():
        step, decisions = env.reset(), 0
        while not step.last():
            seen = step.observations
            step = env.step([choice(seen["legal_actions"][seen["current_player"]])])
            decisions += 1
        return decisions

    return work


def lay_down_of(game, seats):
    """No workload lays down, since that would cut most deals short."""
    return -1 if game == "life-after-death" else State.new(game, seats, 0).action(LAY_DOWN)


def with_state(game, seats, random):
    choice, lay_down = random.choice, lay_down_of(game, seats)

    def work():
        state, decisions = State.new(game, seats, random.getrandbits(32)), 0
        while state.turn is not None:
            if (action := choice(state.legal_actions())) != lay_down:
                state.apply(action)
                decisions += 1
        state.returns()
        return decisions

    return work


def with_match(game, seats, random):
    choice = random.choice

    def work():
        match, decisions = Match(game, seats, seed=random.getrandbits(32)), 0
        match.deal()
        while (seat := match.turn) is not None:
            if (move := choice(match.legal_moves(seat))) != LAY_DOWN:
                match.play(seat, move)
                decisions += 1
        return decisions

    return work


def with_environment(game, seats, random):
    env = getattr(envs, f"{game.replace('-', '_')}_v0").env(seats)
    choice, lay_down = random.choice, lay_down_of(game, seats)

    def work():
        env.reset()
        decisions = 0
        for _ in env.agent_iter():
            seen, _, over, _, _ = env.last()
            if over:
                env.step(None)
            elif (action := choice(seen["action_mask"].nonzero()[0])) != lay_down:
                env.step(action)
                decisions += 1
        return decisions

    return work


def cloning(game, seats, random):
    state = State.new(game, seats, 0)
    return lambda: len([state.clone() for _ in range(100)])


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
    theirs.append(their_environment(random))
    for title, table in TABLES.items():
        makers = (with_state, with_match, with_environment, cloning, searching)
        works, figures = [make(*table, random) for make in makers] + theirs, []
        for _ in range(slices):
            state, match, env, clones, iterations, usual, shortcut, their_env = map(rate, works)
            row = [state, state / usual, state / shortcut, match, match / usual]
            figures.append([*row, env, env / their_env, 1e6 / clones, iterations])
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
