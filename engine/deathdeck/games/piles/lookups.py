"""Lookup tables for the rules of play."""

from typing import Final

from deathdeck.bits import has_bit
from deathdeck.cards import ACE, EIGHT, JACK, JOKER, KING, RANK_OF, TEN, TWO
from deathdeck.games.piles.rules import FOUR_OF_SPADES, MAX_PILES
from deathdeck.moves import REVERSE, encode


def _plays(card: int, pile: int) -> list[int]:
    rank = RANK_OF[card]
    choices = [1, 2, 3, 4] if rank == EIGHT else [0, REVERSE] if rank == TEN else [0]
    return [encode("play", card, pile, choice) for choice in choices]


PLAYS: Final[list[list[list[int]]]] = [
    [[], *(_plays(card, pile) for card in range(53))] for pile in range(MAX_PILES)
]
"""The moves that play a card, by pile and then by the `bit_length` of the card's mask."""
PLAIN: Final[list[bool]] = [
    RANK_OF[card] not in (ACE, TWO, EIGHT, TEN, JACK, KING) and card not in (FOUR_OF_SPADES, JOKER)
    for card in range(53)
]
"""The cards that do nothing to their pile or the turn."""
TAKES: Final[list[int]] = [encode("take", pile=pile) for pile in range(MAX_PILES)]
PILES_IN: Final[list[list[int]]] = [
    [p for p in range(MAX_PILES) if has_bit(mask, p)] for mask in range(1 << MAX_PILES)
]
"""The piles in each mask of piles."""


def add_plays(moves: list[int], cards: int, pile: int) -> None:
    """Append every way to play a mask of cards on a pile, lowest card first."""
    plays = PLAYS[pile]
    while cards:  # The engine's hottest loop, so it calls no helper.
        without_lowest = cards & (cards - 1)
        moves += plays[(cards - without_lowest).bit_length()]
        cards = without_lowest
