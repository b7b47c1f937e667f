"""The reasons for which any game refuses a move. Each family adds its own."""

from collections.abc import Mapping
from typing import Final

from deathdeck.errors import IllegalMove

Refusals = Mapping[str, tuple[str, str]]
"""By reason: its usual rule, and a sentence for the player."""

COMMON_REFUSALS: Final[Refusals] = {
    "deal_over": ("G3", "No deal is being played."),
    "deal_in_progress": ("G3", "This deal is still being played."),
    "match_over": ("G3", "The match is over."),
    "already_resigned": ("G4", "That seat has resigned."),
    "not_your_turn": ("G1", "It is not your turn."),
    "card_not_held": ("G1", "You do not hold that card."),
    "not_in_this_game": ("G1", "This game has no such move."),
    "card_required": ("G1", "Say which card you mean."),
    "unexpected_field": ("G1", "The move names a card, pile or choice that does not apply to it."),
}


def refusal(reason: str) -> IllegalMove:
    return IllegalMove(reason, *COMMON_REFUSALS[reason])
