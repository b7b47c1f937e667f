"""Cards, as small ints inside the engine and as text such as `7H` outside it.

A card is `suit * 13 + rank` and the Joker is 52, so ascending order is the order of a sorted hand
and any set of cards fits one 53-bit mask.
"""

import re
from collections.abc import Iterable
from typing import Final

from deathdeck.bits import mask_of
from deathdeck.errors import InvalidInput
from deathdeck.phrases import phrase
from deathdeck.spelling import visible_letters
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
SUIT_MASKS: Final[list[int]] = [
    mask_of([card for card in range(52) if SUIT_OF[card] == suit]) for suit in range(4)
]
RANK_MASKS: Final[list[int]] = [
    mask_of([card for card in range(52) if RANK_OF[card] == rank]) for rank in range(13)
]

_SUIT_SPELLINGS: Final = {
    sign: suit for suit, signs in enumerate(("c♣♧", "d♦♢", "h♥♡❤", "s♠♤")) for sign in signs
}
_RANK_SPELLINGS: Final = {
    **{rank.lower(): rank for rank in RANKS},
    "10": "T",
    "0": "T",
    # The Russian court cards, and the Cyrillic letters that look like an A and a J.
    "в": "J",
    "д": "Q",
    "к": "K",
    "а": "A",
    "ј": "J",
}
_BY_NAME: Final = {
    "XX": "xx joker 🃏 džoker dzoker џокер джокер",
    "QH": "angel anđeo andjeo andeo анђео ангел",
    "JS": "devil đavo djavo davo ђаво дьявол",
}
_SPELLINGS: Final[dict[str, int]] = {
    spelling: CARDS[rank + SUITS[suit]]
    for text, rank in _RANK_SPELLINGS.items()
    for sign, suit in _SUIT_SPELLINGS.items()
    for spelling in (text + sign, sign + text)
} | {word: CARDS[card] for card, words in _BY_NAME.items() for word in words.split()}


def read_card(value: object, pointer: str = "") -> int:
    if isinstance(value, str) and value in CARDS:
        return CARDS[value]
    plain = visible_letters(value) if isinstance(value, str) else ""
    if plain in _SPELLINGS:
        return _SPELLINGS[plain]
    if plain == "т" or ("т" in plain and plain.replace("т", "t") in _SPELLINGS):
        detail = phrase(
            "That letter is Cyrillic: it means an Ace, but looks like our Ten. "
            "Write A for an Ace, or 10 for a Ten."
        )
    elif re.search("[\u0400-\u04ff]", plain):
        detail = phrase(
            "Not a card: it has a Cyrillic letter. Write the suit as a sign, as in 7♥, or with a "
            "Latin letter."
        )
    else:
        detail = phrase("Not a card. Write rank and suit, as in 7H or TS, or XX.")
    raise InvalidInput(pointer, detail)


def read_rank(value: object) -> int | None:
    """Read a card that is written as a rank alone. Return `None` for anything else."""
    text = visible_letters(value) if isinstance(value, str) else ""
    return RANKS.index(_RANK_SPELLINGS[text]) if text in _RANK_SPELLINGS else None


def read_suit(value: object, pointer: str = "") -> int:
    if isinstance(value, str) and value.lower() in _SUIT_SPELLINGS:
        return _SUIT_SPELLINGS[value.lower()]
    sign = visible_letters(value) if isinstance(value, str) else ""
    if sign not in _SUIT_SPELLINGS:
        raise InvalidInput(pointer, phrase("Not a suit. Write C, D, H or S, in Latin letters."))
    return _SUIT_SPELLINGS[sign]


def normalize_card(text: str) -> str:
    """The standard name of a card written in any accepted form: `10♥` gives `TH`."""
    return NAMES[read_card(text)]


def names(cards: Iterable[int]) -> list[str]:
    return list(map(NAMES.__getitem__, cards))


def numbers(standard_names: Iterable[str]) -> list[int]:
    return list(map(CARDS.__getitem__, standard_names))


class Pack:
    """Reads cards from input, and refuses more copies of one than the pack has."""

    def __init__(self, cards: Iterable[int]) -> None:
        self._copies = [0] * 53
        for card in cards:
            self._copies[card] += 1
        self._left = self._copies.copy()

    def take_one(self, value: object, pointer: str) -> str:
        card = read_card(value, pointer)
        name, copies = NAMES[card], self._copies[card]
        if not copies:
            raise InvalidInput(pointer, phrase("This game's pack has no {card}.", card=name))
        if not self._left[card]:
            detail = phrase(
                "Too many copies of {card}: the pack has {count}.", card=name, count=copies
            )
            raise InvalidInput(pointer, detail)
        self._left[card] -= 1
        return name

    def take(self, value: object, pointer: str, least: int = 0, most: int = 500) -> list[str]:
        cards = read_list(value, pointer, least, most)
        return [self.take_one(card, f"{pointer}/{index}") for index, card in enumerate(cards)]

    def take_hands(self, value: object, pointer: str) -> list[list[str]]:
        hands = read_list(value, pointer)
        return [self.take(hand, f"{pointer}/{seat}") for seat, hand in enumerate(hands)]
