"""Works out what the other hands may be, and plans the turn with a fitted network."""

from random import Random

from deathdeck.bots.meter import Meter
from deathdeck.bots.network import load_network
from deathdeck.bots.piles.beliefs import infer_beliefs
from deathdeck.bots.piles.endgame import Solver
from deathdeck.bots.piles.plan import Planner
from deathdeck.bots.piles.stakes import CAUTION, stakes_of
from deathdeck.bots.piles.turn import TurnModel
from deathdeck.games.piles.state import PilesDeal
from deathdeck.moves import KNOCK, LAY_DOWN
from deathdeck.types import Event, SeatView

_NARROW_BEAM = 9
"""A beam that leaves some of the budget for solving the ending."""


def search(view: SeatView, events: list[Event], random: Random, meter: Meter) -> int:
    kinds = [move["type"] for move in view["you"]["legal_moves"]]
    if kinds == ["knock", "pass"]:
        return KNOCK
    beliefs = infer_beliefs(view, events)
    model = TurnModel(beliefs, stakes_of(view), random)
    planner = Planner(model, load_network(network_for(beliefs.table)), CAUTION, meter)
    best = planner.plan(_NARROW_BEAM) if beliefs.certain() else planner.plan()
    if "lay_down" in kinds and model.should_lay_down(beliefs.table, planner.match_win_chance()):
        return LAY_DOWN
    if beliefs.certain():
        return Solver(beliefs.me, meter).winning_move(planner.root.deal, best.line[0])
    return best.line[0]


def network_for(deal: PilesDeal) -> str:
    return "triple" if deal.rules.hands_pass else "crowd" if deal.seats > 2 else "duel"
