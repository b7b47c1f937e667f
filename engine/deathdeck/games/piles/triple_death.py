"""Triple Death."""

from deathdeck.games.piles.game import PilesGame
from deathdeck.games.piles.options import CARD_POINTS, HAND_SIZE, KNOCK_LIMIT, REFILL, TARGET
from deathdeck.games.piles.rulebook import DEATH_JOKER_RULES, HOUSE_RULES, TRIPLE_DEATH_RULES
from deathdeck.games.piles.rules import PileRules
from deathdeck.guide import FirstDeal
from deathdeck.options import DEALS
from deathdeck.rulebook import ALL_GAMES

TRIPLE_DEATH = PilesGame(
    id="triple-death",
    name="Triple Death",
    original_name="Trostruka Smrt",
    min_seats=4,
    max_seats=4,
    options=(KNOCK_LIMIT, TARGET, DEALS, HAND_SIZE, REFILL, CARD_POINTS),
    rulebook=(TRIPLE_DEATH_RULES, DEATH_JOKER_RULES, ALL_GAMES, HOUSE_RULES),
    first_deal=FirstDeal("first 29029", 4, {"hand_size": 10}),
    cited={"no_kills_left": "T2"},
    usual_rules=PileRules(
        decks=4, jokers=4, hand_size=20, piles=5, kills=3, hands_pass=True, aces_refill=True
    ),
)
