"""What a view says that only this family has."""

from deathdeck.games import GAMES
from deathdeck.games.piles.game import PilesGame
from deathdeck.games.piles.rules import PileRules
from deathdeck.types import PilesTable, SeatView


def rules_of(view: SeatView) -> PileRules:
    game = GAMES[view["game"]]
    assert isinstance(game, PilesGame)
    return game.rules(view["options"])


def table_of(view: SeatView) -> PilesTable:
    table = view["table"]
    assert table is not None
    assert table["kind"] == "piles"
    return table
