"""The pack of Life after Death (L1), and what its tricks are worth (L7, L8, H5)."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Final, NamedTuple

from deathdeck.bits import BITS, has_bit, mask_of
from deathdeck.cards import CARDS, RANK_OF, SUIT_OF, TEN, names
from deathdeck.types import DealScore, ScoreItem, SeatScore

SEATS: Final = 4
STARTING_MARKS: Final = 5
DEVIL: Final = CARDS["JS"]
ANGEL: Final = CARDS["QH"]
_NUMBER_CARDS: Final[list[int]] = [card for card in range(52) if RANK_OF[card] <= TEN]
PACK: Final[list[int]] = sorted([*_NUMBER_CARDS, DEVIL, ANGEL])
VALUES: Final[list[int]] = [
    15 if card == ANGEL else 0 if card == DEVIL else RANK_OF[card] + 1 for card in range(52)
]
COMBINATIONS: Final[list[tuple[str, str, int]]] = [
    ("four_of_a_kind", "Four of a kind", 100),
    ("straight_flush", "A run of four in one suit", 100),
    ("three_of_a_kind", "Three of a kind", 50),
    ("straight", "A run of four", 50),
    ("flush", "Four of one suit", 50),
    ("two_pairs", "Two pairs", 20),
    ("pair", "A pair", 20),
]
"""Each one's id, title and usual bonus. Of those that pay the same, the first is named."""

_ROWS: Final = [name for name, _, _ in COMBINATIONS]
_PAIR: Final[int] = BITS[_ROWS.index("pair")]
_THREE: Final[int] = BITS[_ROWS.index("three_of_a_kind")] | _PAIR
_ALL_SUITS: Final = 0b1111
_VALUE_KEYS: Final[list[int]] = [5**value for value in VALUES]
_SUIT_BITS: Final[list[int]] = [
    _ALL_SUITS if card == ANGEL else BITS[SUIT_OF[card]] for card in range(52)
]
_COMBINATION_CACHE: Final[dict[int, int]] = {}
"""By a trick's values and whether it is one suit, which is all that its combinations depend on."""


class Payouts(NamedTuple):
    """A table's bonuses. The lists go by a mask of the rows of COMBINATIONS that a trick holds."""

    bonuses: list[int]
    combinations: list[str | None]
    pair: int


def payouts(options: Mapping[str, Any]) -> Payouts:
    own = options.get("bonuses", {})
    return _payouts(tuple([own.get(name, usual) for name, _, usual in COMBINATIONS]))


@lru_cache(maxsize=256)
def _payouts(pays: tuple[int, ...]) -> Payouts:
    bonuses: list[int] = []
    combinations: list[str | None] = []
    for held in range(1 << len(pays)):
        paid = [bonus if has_bit(held, row) else 0 for row, bonus in enumerate(pays)]
        bonuses.append(max(paid))
        combinations.append(COMBINATIONS[paid.index(max(paid))][0] if max(paid) else None)
    return Payouts(bonuses, combinations, pays[-1])


def _find_combinations(cards: list[int]) -> int:
    """Return the mask of the rows of COMBINATIONS that four cards make, with no Angel."""
    ranks = sorted(RANK_OF[card] for card in cards)
    kinds = len(set(ranks))
    flush = len({SUIT_OF[card] for card in cards}) == 1
    straight = kinds == 4 and ranks[3] - ranks[0] == 3 and DEVIL not in cards
    three = ranks[0] == ranks[2] or ranks[1] == ranks[3]
    two_pairs = ranks[0] == ranks[1] and ranks[2] == ranks[3]
    made = [kinds == 1, straight and flush, three, straight, flush, two_pairs, kinds < 4]
    return mask_of([row for row, holds in enumerate(made) if holds])


def _find_combinations_with_angel(trick: list[int]) -> int:
    others = [card for card in trick if card != ANGEL]
    # Only a flush cares about the Angel's suit, and that needs the suit of any other card.
    suit, held = SUIT_OF[others[0]], 0
    for rank in range(TEN + 1):
        held |= _find_combinations([*others, suit * 13 + rank])
    return held


def _combinations_in(trick: list[int]) -> int:
    if len(trick) < SEATS:
        return 0
    key, suits = 0, _ALL_SUITS
    for card in trick:
        key += _VALUE_KEYS[card]
        suits &= _SUIT_BITS[card]
    if suits:
        key = -key
    if key not in _COMBINATION_CACHE:
        _COMBINATION_CACHE[key] = (
            _find_combinations_with_angel(trick) if ANGEL in trick else _find_combinations(trick)
        )
    return _COMBINATION_CACHE[key]


def sure_bonus(part: list[int], paid: Payouts) -> int:
    """What a trick's first cards will pay as a pair or as three of a kind, whatever follows."""
    values = [VALUES[card] for card in part if card != ANGEL]
    alike = max([0] + [values.count(value) for value in values if value]) + (ANGEL in part)
    return paid.bonuses[_THREE if alike == 3 else _PAIR if alike == 2 or ANGEL in part else 0]


def trick_points(trick: list[int], paid: Payouts) -> int:
    points = paid.bonuses[_combinations_in(trick)]
    for card in trick:
        points += VALUES[card]
    return points


def score_trick(trick: list[int], paid: Payouts) -> ScoreItem:
    held = _combinations_in(trick)
    return {
        "cards": names(trick),
        "points": trick_points(trick, paid),
        "bonus": paid.bonuses[held],
        "combination": paid.combinations[held],
    }


def mark_changes(points: list[int]) -> list[int]:
    most, fewest = max(points), min(points)
    return [(mine == most) - (mine == fewest) for mine in points]


def score_tricks(won: list[list[list[int]]], paid: Payouts) -> DealScore:
    items = [[score_trick(trick, paid) for trick in tricks] for tricks in won]
    points = [sum(item["points"] for item in mine) for mine in items]
    breakdown: list[SeatScore] = [
        {"seat": seat, "points": points[seat], "items": mine} for seat, mine in enumerate(items)
    ]
    return {"points": points, "changes": mark_changes(points), "breakdown": breakdown}
