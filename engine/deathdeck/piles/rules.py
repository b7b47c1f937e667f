"""The numbers in which Death Joker and Triple Death differ, and what a pile accepts."""

from typing import Final

from deathdeck.cards import CARDS, EIGHT, JOKER, RANK_MASKS, RANK_OF, SUIT_MASKS, SUIT_OF, TWO

HAND_SIZE: Final = 20
FOUR_OF_SPADES: Final = CARDS["4S"]
THREE_OF_DIAMONDS: Final = CARDS["3D"]
JOKER_BIT: Final = 1 << JOKER
EIGHTS: Final = RANK_MASKS[EIGHT]
MATCHES: Final[list[int]] = [
    SUIT_MASKS[SUIT_OF[card]] | RANK_MASKS[RANK_OF[card]] | EIGHTS for card in range(52)
] + [0]


class PileRules:
    def __init__(self, triple: bool, decks: int, knock_limit: int) -> None:
        self.triple = triple
        """Whether the 3♦ passes hands (T3) and Aces on every pile refill the stock (T4)."""
        self.decks = decks
        self.knock_limit = knock_limit
        self.jokers = 4 if triple else 2
        self.piles = 5 if triple else 3
        self.kills = 3 if triple else 1

    def __reduce__(self) -> tuple[object, ...]:
        # A compiled class cannot be unpickled without a call to `__init__`.
        return PileRules, (self.triple, self.decks, self.knock_limit)

    def pack(self) -> list[int]:
        return list(range(52)) * self.decks + [JOKER] * self.jokers


def accepted_on(top: int, suit: int, penalty: int) -> int:
    """The mask of cards that fit a pile. Whether a Joker may kill depends on more (D9)."""
    if penalty:
        if top != FOUR_OF_SPADES:
            return RANK_MASKS[TWO]
        return JOKER_BIT | 1 << FOUR_OF_SPADES if penalty == 4 else JOKER_BIT
    return MATCHES[top] if suit < 0 else SUIT_MASKS[suit] | EIGHTS
