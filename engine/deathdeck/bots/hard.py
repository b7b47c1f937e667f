"""The searching bot: it works out what the other hands may be, and judges with fitted networks."""

from functools import cache
from random import Random

from deathdeck.bots.interface import Budget
from deathdeck.bots.medium import medium
from deathdeck.bots.meter import Meter
from deathdeck.bots.network import Network
from deathdeck.bots.piles import beliefs as piles_beliefs
from deathdeck.bots.piles import stakes as piles_stakes
from deathdeck.bots.piles.ending import Solver
from deathdeck.bots.piles.plan import Planner
from deathdeck.bots.tricks import beliefs as tricks_beliefs
from deathdeck.bots.tricks import stakes as tricks_stakes
from deathdeck.bots.tricks.search import Search
from deathdeck.bots.weights import crowd, duel, tricks, triple
from deathdeck.moves import read_move, write_move
from deathdeck.reading import Json

_LAY_DOWN = {"type": "lay_down"}
_NARROW = 9
"""A beam that leaves some of the budget for solving the ending."""
_network = cache(Network)


def hard(view: Json, events: list[Json], random: Random, budget: Budget) -> Json:
    return think(view, events, random, Meter(budget))


def think(view: Json, events: list[Json], random: Random, meter: Meter) -> Json:
    moves: list[Json] = view["you"]["legal_moves"]
    if len(moves) == 1:
        return moves[0]
    choose = _trick_move if view["table"]["kind"] == "tricks" else _pile_move
    return choose(view, events, random, meter)


def _pile_move(view: Json, events: list[Json], random: Random, meter: Meter) -> Json:
    moves: list[Json] = view["you"]["legal_moves"]
    if moves == [{"type": "knock"}, {"type": "pass"}]:
        return moves[0]
    weights = triple if view["game"] == "triple-death" else crowd if view["seats"][2:] else duel
    beliefs, caution = piles_beliefs.Beliefs(view, events), piles_stakes.caution_for(view)
    planner = Planner(beliefs, _network(weights.WEIGHTS), caution, random, meter)
    best = planner.plan(_NARROW) if beliefs.certain() else planner.plan()
    if _LAY_DOWN in moves and piles_stakes.should_lay_down(view, beliefs, random, best.worth):
        return _LAY_DOWN.copy()
    if beliefs.certain():
        return write_move(Solver(beliefs.me, meter).surest(beliefs.sample(random), best.line[0]))
    return write_move(best.line[0])


def _trick_move(view: Json, events: list[Json], random: Random, meter: Meter) -> Json:
    beliefs, caution = tricks_beliefs.Beliefs(view, events), tricks_stakes.caution_for(view)
    search = Search(beliefs, _network(tricks.WEIGHTS), caution, random, meter)
    at_a_glance = read_move(medium(view, events, random, Budget())).code()
    return write_move(search.best(beliefs.table.legal_moves(beliefs.me), at_a_glance))
