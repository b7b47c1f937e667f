"""`medium` and `hard`, which play by the strategy of the game's family."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from deathdeck.bots.interface import Appraisal, Budget
from deathdeck.bots.meter import Meter
from deathdeck.bots.piles import appraise as piles_appraise
from deathdeck.bots.piles import beliefs as piles_beliefs
from deathdeck.bots.piles import hard as piles_hard
from deathdeck.bots.piles import medium as piles_medium
from deathdeck.bots.tricks import beliefs as tricks_beliefs
from deathdeck.bots.tricks import hard as tricks_hard
from deathdeck.bots.tricks import medium as tricks_medium
from deathdeck.deal import Deal
from deathdeck.games import GAMES
from deathdeck.moves import write_move
from deathdeck.types import Event, Move, SeatView


class Strategy(NamedTuple):
    """A family's bots. `choose` and `search` are called only with more than one legal move."""

    choose: Callable[[SeatView, Random], Move]
    search: Callable[[SeatView, list[Event], Random, Meter], int]
    appraise: Callable[[SeatView, list[Event], Random], Appraisal]
    sample: Callable[[SeatView, list[Event], Random], Deal]


STRATEGIES = {
    "piles": Strategy(
        piles_medium.choose, piles_hard.search, piles_appraise.appraise, piles_beliefs.sample
    ),
    "tricks": Strategy(
        tricks_medium.choose, tricks_hard.search, tricks_hard.appraise, tricks_beliefs.sample
    ),
}
"""By the family's kind of table."""


def strategy_for(view: SeatView) -> Strategy:
    return STRATEGIES[GAMES[view["game"]].table_kind]


def medium(view: SeatView, events: list[Event], random: Random, budget: Budget) -> Move:
    moves = view["you"]["legal_moves"]
    return moves[0] if len(moves) == 1 else strategy_for(view).choose(view, random)


def hard(view: SeatView, events: list[Event], random: Random, budget: Budget) -> Move:
    return think(view, events, random, Meter(budget))


def think(view: SeatView, events: list[Event], random: Random, meter: Meter) -> Move:
    moves = view["you"]["legal_moves"]
    if len(moves) == 1:
        return moves[0]
    return write_move(strategy_for(view).search(view, events, random, meter))
