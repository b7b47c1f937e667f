"""The settings in which this family's variants differ, and the cards that a pile accepts."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Final, NamedTuple

from deathdeck.bits import BITS
from deathdeck.cards import CARDS, EIGHT, JOKER, RANK_MASKS, RANK_OF, SUIT_MASKS, SUIT_OF, TWO
from deathdeck.games.piles.score import COSTS, Costs, costs_with

MAX_PILES: Final = 5
FOUR_OF_SPADES: Final = CARDS["4S"]
THREE_OF_DIAMONDS: Final = CARDS["3D"]
JOKER_BIT: Final[int] = BITS[JOKER]
EIGHTS: Final = RANK_MASKS[EIGHT]
MATCHES: Final[list[int]] = [
    SUIT_MASKS[SUIT_OF[card]] | RANK_MASKS[RANK_OF[card]] | EIGHTS for card in range(52)
] + [0]


class PileRules(NamedTuple):
    decks: int
    jokers: int
    hand_size: int
    piles: int
    """At most MAX_PILES."""
    kills: int
    knock_limit: int = 2
    hands_pass: bool = False
    """Whether the 3♦ passes every hand on (T3)."""
    aces_refill: bool = False
    """Whether Aces on every pile refill the stock (T4)."""
    refill: bool = False
    """Whether an empty stock is made again from the piles (H3)."""
    costs: Costs = COSTS

    def changed_by(self, options: Mapping[str, Any]) -> "PileRules":
        if "card_points" in options:
            options = {**options, "card_points": None, "costs": costs_with(options["card_points"])}
        return _changed(self, tuple(options.items()))

    def pack(self) -> list[int]:
        return list(range(52)) * self.decks + [JOKER] * self.jokers


@lru_cache(maxsize=256)  # asked each time that a match is restored
def _changed(rules: PileRules, options: tuple[tuple[str, Any], ...]) -> PileRules:
    return rules._replace(**{name: value for name, value in options if name in rules._fields})


def accepted_on(top: int, suit: int, penalty: int) -> int:
    """The mask of cards that fit a pile. Whether a Joker may kill depends on more (D9)."""
    if penalty:
        if top != FOUR_OF_SPADES:
            return RANK_MASKS[TWO]
        return JOKER_BIT | BITS[FOUR_OF_SPADES] if penalty == 4 else JOKER_BIT
    return MATCHES[top] if suit < 0 else SUIT_MASKS[suit] | EIGHTS
