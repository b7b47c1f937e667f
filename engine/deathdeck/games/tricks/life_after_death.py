"""Life after Death."""

from deathdeck.games.tricks.game import TricksGame
from deathdeck.games.tricks.options import BONUSES, DISCARD, TARGET
from deathdeck.games.tricks.rulebook import HOUSE_RULES, LIFE_AFTER_DEATH_RULES
from deathdeck.options import DEALS
from deathdeck.rulebook import ALL_GAMES

LIFE_AFTER_DEATH = TricksGame(
    id="life-after-death",
    name="Life after Death",
    original_name="Жизнь после смерти (Ангел)",
    min_seats=4,
    max_seats=4,
    options=(DISCARD, TARGET, DEALS, BONUSES),
    rulebook=(ALL_GAMES, LIFE_AFTER_DEATH_RULES, HOUSE_RULES),
    cited={"not_in_this_game": "L4", "unexpected_field": "L4"},
)
