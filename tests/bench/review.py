"""Whether a review's numbers mean something, on deals that are played for it.

    python -m tests.bench.review [--fit] [--deals N] [--game GAME]

With --fit it prints the calibrations for bots/review.py, from other deals than it measures on.
"""

import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from random import Random
from statistics import fmean, stdev

import click
import numpy as np

from deathdeck import Match, visible_events
from deathdeck.bots import LEVELS, Budget, review
from deathdeck.bots.levels import strategy_for
from deathdeck.games import GAMES
from deathdeck.moves import read_move

TABLES = [("death-joker", 2), ("death-joker", 4), ("triple-death", 4), ("life-after-death", 4)]
BANDS = [0, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 1.01]
LINEUPS = ("easy", "medium", "hard", "mixed")
"""Taken in turn. A mixed table has a random level in each seat."""
JUDGED = 3
"""Of a deal's choices, drawn at random, since those of one deal all share its result."""


def choices_of(game, seats, seed, number):
    """Some of a deal's choices: the lineup, the view, the events, the move and the share won."""
    rng, lineup = Random(f"{seed} {game} {seats} {number}"), LINEUPS[number % len(LINEUPS)]
    levels = rng.choices(list(LEVELS), k=seats) if lineup == "mixed" else [lineup] * seats
    match = Match(game, seats, {"max_deals": 1}, secret=rng.randbytes(32))
    events, made = match.deal(), []
    seen = [[] for _ in levels]
    while (seat := match.turn) is not None:
        seen[seat] += visible_events(events[len(seen[seat]) :], seat)
        view = match.view(seat)
        move = LEVELS[levels[seat]](view, seen[seat], rng, Budget(100))
        if len(view["you"]["legal_moves"]) > 1:
            made.append((seat, view, len(events), move))
        events += match.play(seat, move)
    points = match.last_result["points"]
    best = (min if GAMES[game].lowest_wins else max)(points)
    for seat, view, told, move in rng.sample(made, min(len(made), JUDGED)):
        won = (points[seat] == best) / points.count(best)
        yield lineup, view, seen[seat][:told], move, won


def raw_chances(game, seats, number):
    rows = []
    for _, view, events, move, won in choices_of(game, seats, "fit", number):
        network, chances = strategy_for(view).appraise(view, events, Random(0))
        rows.append((network, fmean(chances[read_move(move).code()]), won))
    return rows


def fit(pool, deals, chosen):
    tables = [(*table, n) for table in chosen for n in range(deals)]
    by_network = defaultdict(list)
    for rows in pool.map(raw_chances, *zip(*tables, strict=True), chunksize=10):
        for network, *row in rows:
            by_network[network] += [row] * (0 < row[0] < 1)
    for network, rows in by_network.items():
        chance, won = np.array(rows).T
        x = np.array([np.log(chance / (1 - chance)), np.ones(len(won))]).T
        weights = np.zeros(x.shape[1])
        for _ in range(20):  # Newton's method, for a logistic regression
            p = 1 / (1 + np.exp(-x @ weights))
            weights += np.linalg.solve(x.T * (p * (1 - p)) @ x, x.T @ (won - p))
        print(f'"{network}": Calibration({", ".join(f"{w:.2f}" for w in weights)}),')


def losses_by_level(view, events, judgement):
    """Of the move that each would make here, since their own deals give them unlike choices."""
    known, rng = {read_move(judgement["move"]): judgement["loss"]}, Random(str(view))
    moves = {level: bot(view, events, rng, Budget(100)) for level, bot in LEVELS.items()}
    for move in moves.values():
        if read_move(move) not in known:
            known[read_move(move)] = review.judge(view, events, Random(0), move)["loss"]
    return {level: known[read_move(move)] for level, move in moves.items()}


def judged(game, seats, number):
    rows = []
    for lineup, view, events, move, won in choices_of(game, seats, "measure", number):
        started = time.process_time()
        first = review.judge(view, events, Random(0), move)
        seconds, holds = time.process_time() - started, None
        if first["loss"]:
            again = {
                str(c["move"]): c["chance"] for c in review.candidates(view, events, Random(1))
            }
            holds = again[str(first["best"])] > again[str(first["move"])]
        losses = losses_by_level(view, events, first)
        rows.append((lineup, losses, first["chance"], first["loss"], won, seconds, holds))
    return rows


def measure(pool, deals, game, seats):
    found = pool.map(judged, [game] * deals, [seats] * deals, range(deals), chunksize=10)
    rows = [row for deal in found for row in deal]
    print(f"{game}, {seats} seats: {len(rows)} choices, {fmean(r[5] for r in rows):.3f} s each")
    for name, lineups in (("all", LINEUPS), *((name, [name]) for name in dict.fromkeys(LINEUPS))):
        bands = defaultdict(list)
        for lineup, _, chance, _, won, *_ in rows:
            bands[np.searchsorted(BANDS, chance, "right")] += [(chance, won)] * (lineup in lineups)
        cells = [
            np.mean(band, axis=0) * 100 for _, band in sorted(bands.items()) if len(band) >= 150
        ]
        said = ", ".join(f"{chance:.0f}: {won:.0f}" for chance, won in cells)
        gap = max((abs(chance - won) for chance, won in cells), default=0)
        print(f"  chance and share won, {name}: {said}; widest gap {gap:.1f}")
    for level in LEVELS:
        losses = [100 * row[1][level] for row in rows]
        margin = 2 * stdev(losses) / len(losses) ** 0.5
        print(f"  {level} loses {fmean(losses):.2f} ± {margin:.2f} points a choice")
    held = [row[6] for row in rows if row[6] is not None]
    print(f"  a second search agrees with {fmean(held):.1%} of {len(held)} losses", flush=True)


@click.command(help=__doc__)
@click.option("--fit", "fitting", is_flag=True)
@click.option("--deals", type=click.IntRange(200), default=1000, help="At each table.")
@click.option("--game", type=click.Choice(list(GAMES)), help="Only this one.")
def main(fitting, deals, game):
    chosen = [table for table in TABLES if game in (None, table[0])]
    with ProcessPoolExecutor() as pool:
        if fitting:
            fit(pool, deals, chosen)
        for table in () if fitting else chosen:
            measure(pool, deals, *table)


if __name__ == "__main__":
    main()
