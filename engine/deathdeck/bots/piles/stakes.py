"""What the match's score means for this deal."""

from random import Random
from typing import Final

from deathdeck.bots.network import mix
from deathdeck.bots.piles.beliefs import Beliefs
from deathdeck.bots.piles.plan import points_in, prospects
from deathdeck.types import SeatView

_USUAL_CAUTION: Final = 0.3
_DOUBT: Final = 0.2
"""Sampled hands are dearer than real ones, whose holders shed their dear cards first."""


def caution_for(view: SeatView) -> float:
    """How much to care about points rather than the deal: nothing when the deal is the match."""
    totals: list[int] = [seat["total"] for seat in view["seats"]]
    if view["deal"] >= view["options"]["max_deals"]:
        return 0.0 if min(totals) == max(totals) else 0.7
    # Near the target, a heavy hand ends the match.
    nearness: float = totals[view["you"]["seat"]] / view["options"]["target_score"]
    return _USUAL_CAUTION + 0.3 * min(1.0, nearness)


def should_lay_down(view: SeatView, beliefs: Beliefs, random: Random, playing_on: float) -> bool:
    """Laying down costs 100 points or more and so mostly ends the match: then only that counts."""
    totals: list[int] = [seat["total"] for seat in view["seats"]]
    options, me = view["options"], beliefs.me
    scale = sum(beliefs.costs) / sum(beliefs.table.rules.costs)
    # A first look is cheap. A second keeps a lucky few samples from deciding.
    for samples in (3, 24):
        worth = 0.0
        for _ in range(samples):
            world = beliefs.sample(random)
            points = [float(points_in(world, seat)) for seat in range(world.seats)]
            after = [total + scored for total, scored in zip(totals, points, strict=True)]
            if max(after) >= options["target_score"] or view["deal"] >= options["max_deals"]:
                worth += prospects(after, me)[0]
            else:
                worth += mix(*prospects([p * scale for p in points], me), caution_for(view))
        if worth / samples <= playing_on + _DOUBT * (1.0 - playing_on):
            return False
    return True
