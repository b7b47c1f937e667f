"""Reads this family's rules and table from a view."""

from functools import lru_cache

from deathdeck.games import GAMES
from deathdeck.games.piles.game import PilesGame
from deathdeck.games.piles.rules import PileRules
from deathdeck.games.piles.score import COSTS, Costs
from deathdeck.types import PilesTable, SeatView


def rules_of(view: SeatView) -> PileRules:
    game = GAMES[view["game"]]
    assert isinstance(game, PilesGame)
    return game.rules(view["options"])


@lru_cache(maxsize=64)
def scaled(costs: Costs) -> list[float]:
    """A table's own points, on the scale of the usual ones, which the networks learned."""
    factor = sum(COSTS) / sum(costs)
    return [cost * factor for cost in costs]


def table_of(view: SeatView) -> PilesTable:
    table = view["table"]
    assert table is not None
    assert table["kind"] == "piles"
    return table
