"""Works out what the other hands may be, and plans the turn with a fitted network."""

from random import Random

from deathdeck.bots.meter import Meter
from deathdeck.bots.network import shipped
from deathdeck.bots.piles.beliefs import Beliefs
from deathdeck.bots.piles.ending import Solver
from deathdeck.bots.piles.plan import Planner
from deathdeck.bots.piles.stakes import caution_for, should_lay_down
from deathdeck.games.piles.state import PilesDeal
from deathdeck.moves import KNOCK, LAY_DOWN
from deathdeck.types import Event, SeatView

_NARROW = 9
"""A beam that leaves some of the budget for solving the ending."""


def search(view: SeatView, events: list[Event], random: Random, meter: Meter) -> int:
    kinds = [move["type"] for move in view["you"]["legal_moves"]]
    if kinds == ["knock", "pass"]:
        return KNOCK
    beliefs = Beliefs(view, events)
    planner = Planner(
        beliefs, shipped(network_for(beliefs.table)), caution_for(view), random, meter
    )
    best = planner.plan(_NARROW) if beliefs.certain() else planner.plan()
    if "lay_down" in kinds and should_lay_down(view, beliefs, random, best.worth):
        return LAY_DOWN
    if beliefs.certain():
        return Solver(beliefs.me, meter).surest(beliefs.sample(random), best.line[0])
    return best.line[0]


def network_for(deal: PilesDeal) -> str:
    return "triple" if deal.rules.hands_pass else "crowd" if deal.seats > 2 else "duel"
