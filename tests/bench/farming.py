"""Simulates honest players and farmers under the rating rule, and under plain openskill.

python -m tests.bench.farming
"""

import itertools
import math
import random
from statistics import fmean

from deathdeck_service.models.ratings import Skill
from deathdeck_service.ratings import skill as ratings
from deathdeck_service.ratings.skill import START, Entrant, Placing

POPULATION, SPREAD = 40, 70
"""The honest players of a new app, and the standard deviation of their true strengths."""
PAIRING_NOISE = 100
"""Players meet those whose ratings are about this near."""
MILESTONES = (10, 25, 50, 100)
RUNS, FARMED = 20, 600
FARMS = [(2, None), (8, None), (2, 1), (2, 3), (2, 7), (8, 7)]
"""Seats, and how many accounts lose again and again. `None` is new ones each time."""


def with_the_rule(table):
    return [ratings.rate(own, table[:n] + table[n + 1 :])[0] for n, own in enumerate(table)]


def without_the_rule(table):
    model = ratings.model()
    teams = [[model.rating(skill.mu, skill.sigma)] for _, skill in table]
    after = model.rate(teams, ranks=[placing.rank for placing, _ in table])
    return [Skill("person", one.mu, one.sigma, 0, 0) for (one,) in after]


RULES = {"with the rule": with_the_rule, "without": without_the_rule}


class Ladder:
    """An app's ratings. An account is a number, and is new until it has played."""

    def __init__(self, rule):
        self.rule, self.skills, self.highest, self.matches = rule, {}, START, 0

    def skill(self, account):
        return self.skills.get(account) or ratings.first_skill("death-joker", None)

    def play(self, accounts, *, resign=False):
        """They are placed in this order. With `resign`, all but the first do."""
        table = [
            Entrant(
                Placing(str(account), None, n + 1, not n, resign and n > 0), self.skill(account)
            )
            for n, account in enumerate(accounts)
        ]
        after = self.rule(table)
        self.skills.update(zip(accounts, after, strict=True))
        self.highest = max(self.highest, *(skill.mu for skill in after))
        self.matches += 1


def honest(rule, seats, strength, seed, matches=MILESTONES[-1]):
    """The rating, after each of their matches, of a player with this true strength."""
    rng, ladder, path = random.Random(seed), Ladder(rule), []
    strengths = [strength, *(rng.gauss(START, SPREAD) for _ in range(POPULATION - 1))]
    for _ in range(matches):
        # With Gumbel noise, a lead of 400 points wins ten to one, as the ratings' scale has it.
        form = [s - 400 / math.log(10) * math.log(rng.expovariate(1)) for s in strengths]
        queue = sorted(
            range(POPULATION), key=lambda p: ladder.skill(p).mu + rng.gauss(0, PAIRING_NOISE)
        )
        for first in range(0, POPULATION, seats):
            ladder.play(sorted(queue[first : first + seats], key=form.__getitem__, reverse=True))
        path.append(ladder.skill(0).mu)
    return path


def farm(rule, seats, accounts, *, resign, matches=FARMED):
    """Account 0 always wins, against the same few accounts, or with `None` against new ones."""
    ladder = Ladder(rule)
    losers = itertools.cycle(range(1, accounts + 1)) if accounts else itertools.count(1)
    for _ in range(matches):
        ladder.play([0, *itertools.islice(losers, seats - 1)], resign=resign)
    return ladder


def ring(rule, seats, accounts):
    """The accounts take turns to win until each has beaten eight others, if there are eight.

    Then they lose to account 0. Every match is played out. Gives the ladder, and the first match
    after the trading that left account 0 above the ceiling, if any did.
    """
    ladder, passed = Ladder(rule), None
    for table in trades(seats, accounts):
        ladder.play(table)
    losers = itertools.cycle(range(1, accounts))
    for _ in range(FARMED):
        ladder.play([0, *itertools.islice(losers, seats - 1)])
        if not passed and round(ladder.skill(0).mu) > ratings.CEILING:
            passed = ladder.matches
    return ladder, passed


def trades(seats, accounts):
    """In each round every account wins once, against the next few that it has not met.

    An extra round comes first, since only those who have won count as beaten.
    """
    steps = itertools.cycle(range(1, accounts))
    for _ in range(1 + math.ceil(ratings.BEATEN_TO_BE_ESTABLISHED / (seats - 1))):
        ahead = [0, *itertools.islice(steps, seats - 1)]
        for winner in range(accounts):
            yield [(winner + step) % accounts for step in ahead]


def relay(rule, accounts, *, trade=False, matches=FARMED):
    """Each account beats new ones in played-out matches until it has beaten eight.

    With `trade`, each of those new accounts has won a match first.
    From then on everyone resigns: new accounts to the last, and each account to the one before it.
    Gives the ladder, and how many matches were played out.
    """
    ladder, new = Ladder(rule), itertools.count(accounts)
    for account in range(1, accounts):
        for _ in range(math.ceil(ratings.BEATEN_TO_BE_ESTABLISHED / 7)):
            losers = list(itertools.islice(new, 7))
            for loser in losers if trade else ():
                ladder.play([loser, next(new)])
            ladder.play([account, *losers])
    played_out = ladder.matches
    while ladder.matches < played_out + matches:
        ladder.play([accounts - 1, *itertools.islice(new, 7)], resign=True)
        for account in reversed(range(1, accounts)):
            ladder.play([account - 1, account], resign=True)
    return ladder, played_out


def main():
    print(f"An honest player's mean rating after {MILESTONES} matches, in {RUNS} runs")
    for strength, seats, name in itertools.product((1400, 1300), (2, 4), RULES):
        paths = [honest(RULES[name], seats, strength, seed) for seed in range(RUNS)]
        means = [round(fmean(path[count - 1] for path in paths)) for count in MILESTONES]
        print(f"  strength {strength}, {seats} seats, {name}: {means}", flush=True)
    print(f"The highest rating of anyone in {FARMED} farmed matches, with the rule and without")
    for (seats, accounts), resign in itertools.product(FARMS, (True, False)):
        tops = [round(farm(r, seats, accounts, resign=resign).highest) for r in RULES.values()]
        how = "resign" if resign else "lose"
        print(f"  {seats} seats, {accounts or 'new'} accounts that {how}: {tops}")
    for accounts, seats in itertools.product((8, 12, 50), (2, 8)):
        (ladder, passed), (plain, _) = (ring(rule, seats, accounts) for rule in RULES.values())
        tops = [round(ladder.highest), round(plain.highest)]
        print(
            f"  {seats} seats, a ring of {accounts}: {tops}"
            f" after trading {ladder.matches - FARMED}; above the ceiling in match {passed}"
        )
    for accounts, trade in itertools.product((2, 4), (False, True)):
        (ladder, played_out), (plain, _) = (relay(r, accounts, trade=trade) for r in RULES.values())
        tops = [round(ladder.highest), round(plain.highest)]
        print(f"  a relay of {accounts}, {trade=}: {tops}, {played_out} played out")


if __name__ == "__main__":
    main()
