"""The games. A variant is a file in its family's package, and a line at the end of this one."""

from deathdeck.events import EVENT_TYPES
from deathdeck.game import Game
from deathdeck.games.piles.death_joker import DEATH_JOKER
from deathdeck.games.piles.triple_death import TRIPLE_DEATH
from deathdeck.games.tricks.life_after_death import LIFE_AFTER_DEATH
from deathdeck.refusals import COMMON_REFUSALS
from deathdeck.validation import read_choice

GAMES: dict[str, Game] = {}
REFUSALS = dict(COMMON_REFUSALS)
"""The refusal reasons of all families."""


def register(game: Game) -> None:
    GAMES[game.id] = game
    EVENT_TYPES.update(game.event_types)
    REFUSALS.update(game.refusals)


def find_game(game_id: object) -> Game:
    return GAMES[read_choice(game_id, "/game", GAMES)]


register(DEATH_JOKER)
register(TRIPLE_DEATH)
register(LIFE_AFTER_DEATH)
