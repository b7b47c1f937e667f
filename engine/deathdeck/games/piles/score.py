"""D17: what the cards left in a hand cost."""

from typing import Final

from deathdeck.cards import NAMES
from deathdeck.types import Score, SeatScore

COSTS: Final[list[int]] = [1, 20, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10] * 4 + [50]


def score_hands(hands: list[list[int]]) -> Score:
    points = [sum(COSTS[card] for card in hand) for hand in hands]
    breakdown: list[SeatScore] = [
        {
            "seat": seat,
            "points": points[seat],
            "items": [{"cards": [NAMES[card]], "points": COSTS[card]} for card in sorted(hand)],
        }
        for seat, hand in enumerate(hands)
    ]
    return {"points": points, "changes": points.copy(), "breakdown": breakdown}
