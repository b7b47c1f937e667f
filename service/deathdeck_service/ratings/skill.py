"""The rating rule. `tests/bench/ratings.py` and `farming.py` give the numbers that are set here."""

import hashlib
import math
from functools import cache
from typing import TYPE_CHECKING, NamedTuple, TypedDict

from msgspec import Struct
from msgspec.structs import replace

from deathdeck_service.models.ratings import RatingChange, Skill

if TYPE_CHECKING:
    from openskill.models import BradleyTerryFull

START = 1200
SIGMA, TAU = 90, 4
BETA = 123
"""It sets only the scale: a lead of 400 points is then about ten to one, as in chess."""
PROVISIONAL_SIGMA = 65
BOTS = {
    "death-joker": {"easy": 1000, "medium": 1200, "hard": 1260},
    "triple-death": {"easy": 1140, "medium": 1200, "hard": 1280},
    "life-after-death": {"easy": 1000, "medium": 1200, "hard": 1340},
}
"""A game that is not here takes the first one's."""
BOT_SIGMA = 20

CEILING = 1300
"""Above it, only results against bots and established players count."""
BEATEN_TO_BE_ESTABLISHED = 8
"""One more than a table holds of others, so that no single table can establish its own players."""
MAX_LEAD = 200
"""Above the ceiling, an opponent who is further below than this does not count."""


class Placing(Struct):
    """A seat at the end of a rated match. With no player and no level, its player was erased."""

    player_id: str | None
    level: str | None
    rank: int
    won: bool
    dropped_out: bool = False


class Entrant(NamedTuple):
    placing: Placing
    skill: Skill


class Standing(TypedDict):
    rating: int
    provisional: bool
    matches: int
    wins: int


def gamma(*about_the_match: object) -> float:
    """Turns off openskill's damping, with which a rating would never settle."""
    return 1


@cache
def model() -> "BradleyTerryFull":
    from openskill.models import BradleyTerryFull  # a tenth of a second, which few processes need

    return BradleyTerryFull(mu=START, sigma=SIGMA, beta=BETA, tau=TAU, gamma=gamma)


def is_provisional(skill: Skill) -> bool:
    return skill.sigma > PROVISIONAL_SIGMA


def standing(skill: Skill) -> Standing:
    return {
        "rating": round(skill.mu),
        "provisional": is_provisional(skill),
        "matches": skill.matches,
        "wins": skill.wins,
    }


def first_skill(game: str, level: str | None) -> Skill:
    """The skill of a bot, or with no level of a new player."""
    bots = BOTS.get(game) or next(iter(BOTS.values()))
    mu, sigma = (bots[level], BOT_SIGMA) if level else (START, SIGMA)
    return Skill("person", mu, sigma, 0, 0)


def rate(own: Entrant, others: list[Entrant]) -> tuple[Skill, RatingChange]:
    """Rates one player's match as a game against each other seat."""
    placing, skill = own
    variance, kept = skill.sigma**2 + TAU**2, 1.0
    proven = unproven = 0.0
    for other in others:
        if placing.dropped_out and placing.rank < other.placing.rank:
            continue  # or the last of several to resign would gain points
        ranks = [2, 1] if placing.dropped_out else [placing.rank, other.placing.rank]
        pair = [[model().rating(each.mu, each.sigma)] for each in (skill, other.skill)]
        (after,), _ = model().rate(pair, ranks=list(ranks))
        kept -= 1 - after.sigma**2 / variance
        if placing.dropped_out or _counts(other, skill.mu):
            proven += after.mu - skill.mu
        else:
            unproven += after.mu - skill.mu
    mu = skill.mu + proven
    if unproven > 0:
        mu += min(unproven, max(0, CEILING - mu))
    elif skill.mu <= CEILING:
        mu += unproven
    sigma = math.sqrt(variance * max(kept, model().kappa))
    losers = [e for e in others if placing.won and e.placing.player_id and _lost_in_full(e.placing)]
    change = RatingChange(
        points=round(mu) - round(skill.mu),
        variance=round(sigma**2 - skill.sigma**2, 2),
        won=placing.won,
        beaten=_newly_beaten(own, losers),
        full_win=bool(losers),
        unproven=round(mu - skill.mu - proven),
    )
    after_all = replace(_with_counts(skill, change, 1), mu=mu, sigma=sigma)
    return replace(after_all, beaten=skill.beaten + change.beaten), change


def take_back(skill: Skill, change: RatingChange) -> Skill:
    return replace(
        _with_counts(skill, change, -1),
        mu=skill.mu - change.points,
        sigma=min(SIGMA, math.sqrt(max(skill.sigma**2 - change.variance, TAU**2))),
        beaten=[other for other in skill.beaten if other not in change.beaten],
    )


def _with_counts(skill: Skill, change: RatingChange, sign: int) -> Skill:
    return replace(
        skill,
        matches=skill.matches + sign,
        wins=skill.wins + sign * change.won,
        full_wins=skill.full_wins + sign * change.full_win,
        unproven=skill.unproven + sign * change.unproven,
    )


def _counts(opponent: Entrant, rating: float) -> bool:
    """Whether a game against this opponent counts above the ceiling."""
    placing, skill = opponent
    is_established = not is_provisional(skill) and len(skill.beaten) >= BEATEN_TO_BE_ESTABLISHED
    # Without this, one account could pass on to another all that throwaway accounts give it.
    earned = skill.mu - max(0, skill.unproven)
    return (is_established or placing.level is not None) and rating < earned + MAX_LEAD


def _lost_in_full(placing: Placing) -> bool:
    return not placing.won and not placing.dropped_out


def _newly_beaten(own: Entrant, losers: list[Entrant]) -> list[str]:
    """Accounts that only ever lose are left out, so they can establish nobody."""
    pairs = [f"{own.placing.player_id} {p.player_id}" for p, skill in losers if skill.full_wins]
    hashes = [hashlib.blake2b(pair.encode(), digest_size=4).hexdigest() for pair in pairs]
    room = max(0, BEATEN_TO_BE_ESTABLISHED - len(own.skill.beaten))
    return [other for other in hashes if other not in own.skill.beaten][:room]
