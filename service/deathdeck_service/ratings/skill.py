"""Ratings, by openskill. `python -m tests.bench.ratings` gives the numbers that are set here."""

from functools import cache
from typing import TYPE_CHECKING, TypedDict

from msgspec import Struct

from deathdeck_service.ratings.store import Ratings, Skill, Skills
from deathdeck_service.store import Store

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


class Placing(Struct):
    """A seat at the end of a rated match. With no player and no level, its player was erased."""

    player_id: str | None
    level: str | None
    rank: int
    won: bool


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


def standing(skill: Skill) -> Standing:
    return {
        "rating": round(skill.mu),
        "provisional": skill.sigma > PROVISIONAL_SIGMA,
        "matches": skill.matches,
        "wins": skill.wins,
    }


def rating_of(store: Store, app: str | None, player_id: str, game: str) -> int:
    skill = Ratings(store.connection).of(app, [player_id], [game])[player_id].get(game)
    return round(skill.mu) if skill else START


def count_match(
    store: Store, app: str | None, game: str, match_id: str, placings: list[Placing]
) -> None:
    """Updates the players' ratings. However often it is called, a match counts once."""
    players = store.players.profiles(placing.player_id for placing in placings)
    bots = BOTS.get(game) or next(iter(BOTS.values()))

    def prior(placing: Placing, skills: Skills) -> tuple[float, float]:
        if skill := skills.get(placing.player_id or ""):
            return skill.mu, skill.sigma
        return (bots[placing.level], BOT_SIGMA) if placing.level else (START, SIGMA)

    def rate(skills: Skills) -> Skills:
        teams = [[model().rating(*prior(placing, skills))] for placing in placings]
        rated = model().rate(teams, ranks=[placing.rank for placing in placings])
        after: Skills = {}
        for placing, (rating,) in zip(placings, rated, strict=True):
            if player := players.get(placing.player_id or ""):
                before = skills.get(player.id)
                matches, wins = (before.matches, before.wins) if before else (0, 0)
                after[player.id] = Skill(
                    player.kind, rating.mu, rating.sigma, matches + 1, wins + placing.won
                )
        return after

    if players:
        Ratings(store.connection).count_once(app, game, match_id, list(players), rate)
