"""Chooses the parameters of ratings, and the bots' own ratings, from matches of the arena's bots.

    python -m tests.bench.ratings [FILE]

FILE keeps the matches, so that they are played only once.
"""

import json
import math
import random
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import combinations, product
from pathlib import Path
from statistics import fmean, median

from openskill.models import BradleyTerryFull, PlackettLuce

from deathdeck.bots import LEVELS
from deathdeck.games import GAMES
from deathdeck_service.arena.play import Contest, play_match
from deathdeck_service.ratings import skill as ratings

TABLES = {
    ("death-joker", 2): 900,
    ("death-joker", 4): 300,
    ("triple-death", 4): 450,
    ("life-after-death", 4): 200,
}
"""How many whole matches are played at each, with a random level in each seat."""
LENGTHS = (1, 3, None)
"""The values of `max_deals` that seeks are taken to have, equally often."""
POPULATION, MATCHES_EACH, CHANGE_OF_LEVEL = 60, 60, 1 / 200


def play(game, seats, number):
    lineup = tuple(random.Random(f"ratings {game} {seats} {number}").choices(list(LEVELS), k=seats))
    outcome = play_match(Contest(game, lineup, seed=f"ratings {number}", iterations=100), 0)
    return game, outcome.lineup, outcome.changes


def played(file):
    if file and file.exists():
        return json.loads(file.read_text())
    wanted = [(*table, number) for table, count in TABLES.items() for number in range(count)]
    with ProcessPoolExecutor() as pool:
        matches = list(pool.map(play, *zip(*wanted, strict=True), chunksize=5))
    if file:
        file.write_text(json.dumps(matches))
    return matches


def draw(matches, rng, lengths=LENGTHS):
    """A lineup and its ranks. A short match is a run of deals from a whole one."""
    (game, lineup, changes), length = rng.choice(matches), rng.choice(lengths)
    first = rng.randrange(max(1, len(changes) - length + 1)) if length else 0
    totals = [sum(seat) for seat in zip(*changes[first:][:length], strict=True)]
    return lineup, totals if GAMES[game].lowest_wins else [-total for total in totals]


def rate(model, table, ranks):
    return [team[0] for team in model.rate([[one] for one in table], ranks=ranks)]


def bots_ratings(matches):
    """Where each level settles, on average, while it is rated against the others."""
    model, rng = ratings.model(), random.Random(0)
    now, past = dict.fromkeys(LEVELS, ratings.START), []
    for _ in range(30_000):
        lineup, ranks = draw(matches, rng)
        table = [model.rating(now[level], ratings.BOT_SIGMA) for level in lineup]
        before = now.copy()
        for level, after in zip(lineup, rate(model, table, ranks), strict=True):
            now[level] += after.mu - before[level]
        past.append({level: now[level] - now["medium"] + ratings.START for level in LEVELS})
    return {level: int(round(fmean(then[level] for then in past[5000:]), -1)) for level in LEVELS}


def loss(model, matches):
    """The log loss of foretelling who beats whom, among newcomers who now and then change level."""
    rng, losses = random.Random(0), []
    levels = [*LEVELS] * (POPULATION // len(LEVELS))
    skills = [model.rating() for _ in levels]
    for _ in range(POPULATION * MATCHES_EACH // 3):
        lineup, ranks = draw(matches, rng)
        seated = []
        for level in lineup:
            seated.append(
                rng.choice([p for p, its in enumerate(levels) if its == level and p not in seated])
            )
        for (one, rank), (other, its_rank) in combinations(zip(seated, ranks, strict=True), 2):
            lead = (skills[one].mu - skills[other].mu) * (1 if rank < its_rank else -1)
            losses += [math.log1p(10 ** (-lead / 400))] * (rank != its_rank)
        for player, after in zip(
            seated, rate(model, [skills[p] for p in seated], ranks), strict=True
        ):
            skills[player] = after
            if rng.random() < CHANGE_OF_LEVEL / 2:
                other = rng.randrange(POPULATION)
                levels[player], levels[other] = levels[other], levels[player]
    return fmean(losses)


def compare_parameters(by_game):
    gammas = {"gamma as usual": {}, "gamma 1": {"gamma": ratings.gamma}}
    found = []
    for kind, gamma, sigma, tau in product(
        (BradleyTerryFull, PlackettLuce), gammas, (40, 60, 90, 120, 240), (0, 4, 8, 16)
    ):
        model = kind(mu=ratings.START, sigma=sigma, beta=ratings.BETA, tau=tau, **gammas[gamma])
        score = fmean(loss(model, matches) for matches in by_game.values())
        found.append((score, f"{kind.__name__}, {gamma}, sigma {sigma}, tau {tau}"))
    found.sort()
    usual = PlackettLuce(ratings.START, 2 * ratings.BETA, ratings.BETA, tau=ratings.BETA / 50)
    for name, model in (("ours", ratings.model()), ("openskill's own, to our scale", usual)):
        found.insert(6, (fmean(loss(model, matches) for matches in by_game.values()), name))
    for score, name in found[:8]:
        print(f"log loss {score:.4f}  {name}")


def matches_to_tell(matches, bots, length, runs=200, most=400):
    """Until a new `hard` is rated above a new `medium` in 95% of runs, and is not provisional."""
    both = [match for match in matches if {"hard", "medium"} <= set(match[1])]
    model, rng, ahead, settled = ratings.model(), random.Random(0), [0] * most, []
    for _ in range(runs):
        two, provisional = {level: model.rating() for level in ("hard", "medium")}, 1
        for number in range(most):
            lineup, ranks = draw(both, rng, [length])
            seats = {lineup.index(level): level for level in two}
            table = [
                two[level] if seat in seats else model.rating(bots[level], ratings.BOT_SIGMA)
                for seat, level in enumerate(lineup)
            ]
            after = rate(model, table, ranks)
            two = {level: after[seat] for seat, level in seats.items()}
            ahead[number] += two["hard"].mu > two["medium"].mu
            provisional += two["hard"].sigma > ratings.PROVISIONAL_SIGMA
        settled.append(provisional)
    enough = next((n for n, times in enumerate(ahead, 1) if times >= 0.95 * runs), f"over {most}")
    return enough, round(median(settled))


def main(file=None):
    matches = played(file and Path(file))
    by_game = {game: [match for match in matches if match[0] == game] for game in GAMES}
    compare_parameters(by_game)
    bots = {game: bots_ratings(by_game[game]) for game in GAMES}
    print("BOTS =", json.dumps(bots))
    for game, seats in TABLES:
        here = [match for match in by_game[game] if len(match[1]) == seats]
        (whole, settled), (short, _) = (matches_to_tell(here, bots[game], n) for n in (None, 1))
        print(
            f"{game}, {seats} seats: hard is told from medium after {whole} whole matches, or"
            f" {short} of one deal; provisional for {settled}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
