"""Death Joker."""

from deathdeck.games.piles.game import PilesGame
from deathdeck.games.piles.options import (
    CARD_POINTS,
    DECKS,
    HAND_SIZE,
    KNOCK_LIMIT,
    PILES,
    REFILL,
    TARGET,
)
from deathdeck.games.piles.rulebook import DEATH_JOKER_RULES, HOUSE_RULES
from deathdeck.games.piles.rules import PileRules
from deathdeck.guide import FirstDeal
from deathdeck.options import DEALS
from deathdeck.rulebook import ALL_GAMES

DEATH_JOKER = PilesGame(
    id="death-joker",
    name="Death Joker",
    original_name="Džoker Smrti",
    min_seats=2,
    max_seats=8,
    options=(DECKS, KNOCK_LIMIT, TARGET, DEALS, HAND_SIZE, PILES, REFILL, CARD_POINTS),
    rulebook=(DEATH_JOKER_RULES, ALL_GAMES, HOUSE_RULES),
    first_deal=FirstDeal("first 723", 2, {"hand_size": 8}),
    usual_rules=PileRules(decks=2, jokers=2, hand_size=20, piles=3, kills=1),
)
