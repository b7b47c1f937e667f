"""Life after Death."""

from deathdeck.games.tricks.game import TricksGame
from deathdeck.games.tricks.options import BONUSES, DISCARD, TARGET
from deathdeck.games.tricks.rulebook import HOUSE_RULES, LIFE_AFTER_DEATH_RULES
from deathdeck.guide import FirstDeal
from deathdeck.options import DEALS
from deathdeck.rulebook import ALL_GAMES

LIFE_AFTER_DEATH = TricksGame(
    id="life-after-death",
    name="Life after Death",
    original_name="Жизнь после смерти (Ангел)",
    min_seats=4,
    max_seats=4,
    options=(DISCARD, TARGET, DEALS, BONUSES),
    rulebook=(LIFE_AFTER_DEATH_RULES, ALL_GAMES, HOUSE_RULES),
    first_deal=FirstDeal("first 988", 4, {}),
    cited={"not_in_this_game": "L4", "unexpected_field": "L4"},
)
