"""Cards: small ints inside, notation at the edge.

A card is `suit * 13 + rank` and the Joker is 52, so ascending order is the order of a sorted hand
and any set of cards fits one 53-bit mask.
"""

from collections.abc import Iterable
from typing import Final

from deathdeck.errors import InvalidInput
from deathdeck.validation import read_list

RANKS: Final = "A23456789TJQK"
SUITS: Final = "CDHS"
SUIT_SIGNS: Final = "♣♦♥♠"

ACE: Final = 0
TWO: Final = 1
EIGHT: Final = 7
TEN: Final = 9
JACK: Final = 10
KING: Final = 12
JOKER: Final = 52

NAMES: Final[list[str]] = [rank + suit for suit in SUITS for rank in RANKS] + ["XX"]
CARDS: Final[dict[str, int]] = {name: card for card, name in enumerate(NAMES)}
RANK_OF: Final[list[int]] = [card % 13 for card in range(52)] + [-1]
SUIT_OF: Final[list[int]] = [card // 13 for card in range(52)] + [-1]
BITS: Final[list[int]] = [1 << card for card in range(53)]
SUIT_MASKS: Final[list[int]] = [0x1FFF << 13 * suit for suit in range(4)]
RANK_MASKS: Final[list[int]] = [
    sum(1 << 13 * suit + rank for suit in range(4)) for rank in range(13)
]

_SIGNS: Final = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")
_RANK_SPELLINGS: Final = {**{rank: rank for rank in RANKS}, "10": "T", "0": "T"}
_SPELLINGS: Final[dict[str, int]] = {
    spelling: CARDS[rank + suit]
    for written, rank in _RANK_SPELLINGS.items()
    for suit in SUITS
    for spelling in (written + suit, suit + written)
} | {"XX": JOKER, "JOKER": JOKER}


def _plain(text: str) -> str:
    plain = text.translate(_SIGNS).strip()
    # Only ASCII is upper-cased, or the long s of "7ſ" would pass for a spade.
    return plain.upper() if plain.isascii() else plain


def read_card(value: object, pointer: str = "") -> int:
    card = _SPELLINGS.get(_plain(value)) if isinstance(value, str) else None
    if card is None:
        raise InvalidInput(pointer, "Not a card. Write rank and suit, as in 7H or TS, or XX.")
    return card


def read_suit(value: object, pointer: str = "") -> int:
    letter = _plain(value) if isinstance(value, str) else ""
    if len(letter) != 1 or letter not in SUITS:
        raise InvalidInput(pointer, "Not a suit. Write C, D, H or S.")
    return SUITS.index(letter)


def normalize_card(text: str) -> str:
    """The standard name of a card written in any accepted form: `10♥` gives `TH`."""
    return NAMES[read_card(text)]


def names(cards: Iterable[int]) -> list[str]:
    return [NAMES[card] for card in cards]


def numbers(standard_names: Iterable[str]) -> list[int]:
    return [CARDS[name] for name in standard_names]


class Pack:
    """Hands out the cards of one pack as input names them, and refuses a copy too many."""

    def __init__(self, cards: Iterable[int]) -> None:
        self._copies = [0] * 53
        for card in cards:
            self._copies[card] += 1
        self._left = self._copies.copy()

    def take_one(self, value: object, pointer: str) -> str:
        card = read_card(value, pointer)
        name, copies = NAMES[card], self._copies[card]
        if not copies:
            raise InvalidInput(pointer, f"This game's pack has no {name}.")
        if not self._left[card]:
            raise InvalidInput(pointer, f"Too many copies of {name}: the pack has {copies}.")
        self._left[card] -= 1
        return name

    def take(self, value: object, pointer: str, least: int = 0, most: int = 500) -> list[str]:
        cards = read_list(value, pointer, least, most)
        return [self.take_one(card, f"{pointer}/{index}") for index, card in enumerate(cards)]

    def take_hands(self, value: object, pointer: str) -> list[list[str]]:
        hands = read_list(value, pointer)
        return [self.take(hand, f"{pointer}/{seat}") for seat, hand in enumerate(hands)]
