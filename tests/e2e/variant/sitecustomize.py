"""A fourth game, whole. With this folder on PYTHONPATH, every process registers it as it starts."""

from deathdeck.games import register
from deathdeck.games.piles.game import PilesGame
from deathdeck.games.piles.options import TARGET
from deathdeck.games.piles.rulebook import DEATH_JOKER_RULES
from deathdeck.games.piles.rules import PileRules
from deathdeck.options import DEALS, Option
from deathdeck.rulebook import ALL_GAMES, Chapter, Rule

register(
    PilesGame(
        id="little-death",
        name="Little Death",
        original_name="Mala Smrt",
        min_seats=2,
        max_seats=3,
        options=(
            Option("kills", "Kills", "The piles that can be killed.", "S1", 1, 0, 1),
            TARGET,
            DEALS,
        ),
        rulebook=(
            ALL_GAMES,
            DEATH_JOKER_RULES,
            Chapter("Little Death", Rule("S1", "Pack", "One deck, six cards each and two piles.")),
        ),
        usual_rules=PileRules(decks=1, jokers=2, hand_size=6, piles=2, kills=1, hands_pass=True),
    )
)
