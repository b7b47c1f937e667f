"""What the match's score means for this deal."""

from math import exp, sqrt
from typing import Final

from deathdeck.bots.piles.view import rules_of
from deathdeck.games.piles.score import COSTS
from deathdeck.types import SeatView

CAUTION: Final = 0.4
"""How much the chance of the match counts. That of the deal is known better, so it counts too."""
_POINTS_A_DEAL: Final = 70.0
_MAX_DEALS_AHEAD: Final = 4
"""It looks no more deals ahead, so that points always matter."""


def _share(points: list[float], me: int) -> float:
    return 1.0 / points.count(points[me]) if points[me] == min(points) else 0.0


class Stakes:
    """The match's totals and target, on the scale of the usual card points."""

    def __init__(self, me: int, totals: list[float], target: float, deals_after: int) -> None:
        self._me = me
        self._totals = totals
        self._target = target
        self._deals_after = deals_after
        mine, others = totals[me], totals[:me] + totals[me + 1 :]
        self.features = [
            max(0, min(60, int((target - mine) / 4))),
            max(0, min(60, int((target - max(others)) / 4))),
            max(0, min(64, 32 + int((min(others) - mine) / 4))),
            max(0, 2 - deals_after),
        ]

    def outcome_values(self, points: list[float]) -> tuple[float, float]:
        """What the network's outputs stand for: a share of this deal, and of the match."""
        totals = [total + points[seat] for seat, total in enumerate(self._totals)]
        room, best = self._target - max(totals), min(totals)
        if room <= 0 or self._deals_after <= 0:
            return _share(points, self._me), _share(totals, self._me)
        deals = min(1.0 + room / _POINTS_A_DEAL, float(min(self._deals_after, _MAX_DEALS_AHEAD)))
        spread = (42.0 if len(totals) == 2 else 28.0) * sqrt(deals)
        odds = [exp((best - total) / spread) for total in totals]
        return _share(points, self._me), odds[self._me] / sum(odds)


def stakes_of(view: SeatView) -> Stakes:
    options, scale = view["options"], sum(COSTS) / sum(rules_of(view).costs)
    totals: list[float] = [seat["total"] * scale for seat in view["seats"]]
    deals_after = options["max_deals"] - view["deal"]
    return Stakes(view["you"]["seat"], totals, options["target_score"] * scale, deals_after)
