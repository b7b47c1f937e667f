"""Shares, points and times, with 95% intervals.

Replays of the same cards are not independent, so each set of replays counts as one observation.
"""

from collections import defaultdict
from collections.abc import Collection
from math import sqrt
from statistics import fmean
from typing import TypedDict

from deathdeck import Options
from deathdeck.games import GAMES
from deathdeck_service.arena.play import Contest, Outcome

_Z = 1.96


class Figure(TypedDict):
    mean: float
    low: float | None
    high: float | None


class Standing(TypedDict):
    bot: str
    seats: int
    deals_won: Figure
    matches_won: Figure
    points: Figure
    move_ms: dict[str, float]


class Summary(TypedDict):
    game: str
    seats: int
    options: Options
    seed: str
    iterations: int | None
    think_ms: int | None
    deals: int
    matches: int
    bots: list[Standing]


def summarize(contest: Contest, outcomes: list[Outcome]) -> Summary:
    return {
        "game": contest.game,
        "seats": len(contest.lineup),
        "options": contest.options,
        "seed": contest.seed,
        "iterations": contest.iterations,
        "think_ms": contest.think_ms,
        "deals": sum(len(outcome.points) for outcome in outcomes),
        "matches": len(outcomes),
        "bots": [_standing(contest, outcomes, name) for name in dict.fromkeys(contest.lineup)],
    }


def _standing(contest: Contest, outcomes: list[Outcome], name: str) -> Standing:
    """A bot's results for each seat that it took, so that an even share is 1 / seats."""
    best_of = min if GAMES[contest.game].lowest_wins else max
    deals_won: dict[tuple[int, int], list[float]] = defaultdict(list)
    points: dict[tuple[int, int], list[float]] = defaultdict(list)
    matches_won: dict[int, list[float]] = defaultdict(list)
    seconds: list[float] = []
    for number, outcome in enumerate(outcomes):
        round_number = number // len(contest.lineup)
        for seat in (seat for seat, bot in enumerate(outcome.lineup) if bot == name):
            matches_won[round_number].append((seat in outcome.winners) / len(outcome.winners))
            seconds += outcome.seconds[seat]
            for deal, scored in enumerate(outcome.points):
                best = best_of(scored)
                deals_won[round_number, deal].append((scored[seat] == best) / scored.count(best))
                points[round_number, deal].append(scored[seat])
    seconds = sorted(seconds) or [0.0]
    return {
        "bot": name,
        "seats": contest.lineup.count(name),
        "deals_won": share(deals_won.values()),
        "matches_won": share(matches_won.values()),
        "points": average(points.values()),
        "move_ms": {
            "mean": round(1000 * fmean(seconds), 3),
            "p99": round(1000 * seconds[len(seconds) * 99 // 100], 3),
        },
    }


def _mean_and_margin(groups: Collection[list[float]]) -> tuple[float, float | None]:
    """The mean of all values, and half its interval by the spread between groups."""
    size, freedom = sum(map(len, groups)), len(groups) - 1
    mean = sum(map(sum, groups)) / size
    if not freedom:
        return mean, None
    spread = sum((sum(group) - mean * len(group)) ** 2 for group in groups)
    # Student's t, within 2% of the tables.
    t = _Z + 2.4 / freedom + 2.3 / freedom**2 + 6 / freedom**5
    return mean, t * sqrt(spread * len(groups) / freedom) / size


def average(groups: Collection[list[float]]) -> Figure:
    mean, margin = _mean_and_margin(groups)
    if margin is None:
        return {"mean": round(mean, 4), "low": None, "high": None}
    return {"mean": round(mean, 4), "low": round(mean - margin, 4), "high": round(mean + margin, 4)}


def share(groups: Collection[list[float]]) -> Figure:
    """Wilson's interval, for as many independent trials as the groups are worth."""
    mean, margin = _mean_and_margin(groups)
    trials = _Z**2 * mean * (1 - mean) / margin**2 if margin and margin > 1e-9 else len(groups)
    pull = _Z**2 / trials
    middle = (mean + pull / 2) / (1 + pull)
    half = sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
    low, high = max(0.0, middle - half), min(1.0, middle + half)
    return {"mean": round(mean, 4), "low": round(low, 4), "high": round(high, 4)}


def as_table(summary: Summary) -> str:
    rows = [["bot", "seats", "deals won, %", "matches won, %", "points a deal", "ms a move", "p99"]]
    rows += [
        [
            bot["bot"],
            str(bot["seats"]),
            _cell(bot["deals_won"], 100),
            _cell(bot["matches_won"], 100),
            _cell(bot["points"], 1),
            f"{bot['move_ms']['mean']:.2f}",
            f"{bot['move_ms']['p99']:.2f}",
        ]
        for bot in summary["bots"]
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    title = "{game}, {seats} seats: {deals} deals in {matches} matches".format(**summary)
    note = f"Figures are per seat, with 95% intervals. An even share is {1 / summary['seats']:.1%}."
    return "\n".join([title, "", *lines, "", note])


def _cell(figure: Figure, scale: int) -> str:
    mean = f"{figure['mean'] * scale:.1f}"
    if figure["low"] is None or figure["high"] is None:
        return mean
    return f"{mean} ({figure['low'] * scale:.1f} to {figure['high'] * scale:.1f})"
