"""The pack of Life after Death (L1), and what its tricks are worth (L7, L8)."""

from typing import Final

from deathdeck.cards import CARDS, RANK_OF, SUIT_OF, TEN, names
from deathdeck.types import Score, ScoreItem, SeatScore

SEATS: Final = 4
STARTING_MARKS: Final = 5
DEVIL: Final = CARDS["JS"]
ANGEL: Final = CARDS["QH"]
_NUMBER_CARDS: Final[list[int]] = [card for card in range(52) if RANK_OF[card] <= TEN]
PACK: Final[list[int]] = sorted([*_NUMBER_CARDS, DEVIL, ANGEL])
VALUES: Final[list[int]] = [
    15 if card == ANGEL else 0 if card == DEVIL else RANK_OF[card] + 1 for card in range(52)
]
COMBINATIONS: Final[list[tuple[str | None, int]]] = [
    ("four_of_a_kind", 100),
    ("straight_flush", 100),
    ("three_of_a_kind", 50),
    ("straight", 50),
    ("flush", 50),
    ("two_pairs", 20),
    ("pair", 20),
    (None, 0),
]
"""Best first."""


def _row(cards: list[int]) -> int:
    """The row of COMBINATIONS that four cards make, with no Angel among them."""
    ranks = sorted(RANK_OF[card] for card in cards)
    kinds = len(set(ranks))
    flush = len({SUIT_OF[card] for card in cards}) == 1
    straight = kinds == 4 and ranks[3] - ranks[0] == 3 and DEVIL not in cards
    three = ranks[0] == ranks[2] or ranks[1] == ranks[3]
    made = [kinds == 1, straight and flush, three, straight, flush, kinds == 2, kinds == 3, True]
    return made.index(True)


def combination(trick: list[int]) -> tuple[str | None, int]:
    """A trick's best combination and its bonus."""
    if len(trick) < SEATS:
        return COMBINATIONS[-1]
    if ANGEL not in trick:
        return COMBINATIONS[_row(trick)]
    others = [card for card in trick if card != ANGEL]
    # Only a flush cares about the Angel's suit, and that needs the suit of any other card.
    suit = SUIT_OF[others[0]]
    return COMBINATIONS[min(_row([*others, suit * 13 + rank]) for rank in range(TEN + 1))]


def score_trick(trick: list[int]) -> ScoreItem:
    name, bonus = combination(trick)
    points = sum(VALUES[card] for card in trick) + bonus
    return {"cards": names(trick), "points": points, "bonus": bonus, "combination": name}


def mark_changes(points: list[int]) -> list[int]:
    most, fewest = max(points), min(points)
    return [(mine == most) - (mine == fewest) for mine in points]


def score_tricks(won: list[list[list[int]]]) -> Score:
    items = [[score_trick(trick) for trick in tricks] for tricks in won]
    points = [sum(item["points"] for item in mine) for mine in items]
    breakdown: list[SeatScore] = [
        {"seat": seat, "points": points[seat], "items": mine} for seat, mine in enumerate(items)
    ]
    return {"points": points, "changes": mark_changes(points), "breakdown": breakdown}
