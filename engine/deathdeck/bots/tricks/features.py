"""A position between tricks as the numbers that the network judges.

The weights were fitted to this list, so any change here needs them to be fitted again.
"""

from math import sqrt
from typing import Final

from deathdeck.games.tricks.score import SEATS, VALUES
from deathdeck.games.tricks.state import TricksDeal

_VALUES: Final[list[int]] = VALUES


def features(deal: TricksDeal, me: int, points: list[int], unseen: list[int]) -> list[int]:
    """`unseen` counts the cards of each value that are in other hands or in the stock."""
    hand = [_VALUES[card] for card in deal.hands[me]]
    size, pairs = len(hand), len(hand) - len(set(hand))
    hand.sort(reverse=True)
    hand += [0, 0, 0, 0]
    cards = len(deal.stock)
    for held in deal.hands:
        cards += len(held)
    tricks = cards // SEATS

    above = [0] * 16
    higher = total = twins = 0
    for value in (15, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0):
        count = unseen[value]
        above[value] = higher
        higher += count
        total += count * value
        twins += count * (count - 1)
    higher = max(higher, 1)

    mine = points[me]
    leads = [mine - points[(me + step) % SEATS] for step in range(1, SEATS)]
    ranked = sorted(leads)
    # A lead counts for more as the tricks run out.
    weight = 2.0 / sqrt(tricks + 0.3)
    place = (me - deal.turn) % SEATS
    return [
        min(hand[0], 11),
        min(hand[1], 11),
        hand[2],
        hand[3],
        int(hand[0] == 15),
        hand.count(10),
        hand.count(9),
        hand.count(8),
        pairs,
        min(above[hand[0]], 8),
        min(above[hand[1]], 10),
        min(above[hand[2]], 12),
        int(not above[hand[0]]),
        int(not above[hand[1]]),
        unseen[hand[0]],
        unseen[hand[1]],
        100 * above[hand[0]] // higher,
        100 * above[hand[1]] // higher,
        unseen[15],
        unseen[10],
        unseen[9],
        10 * total // higher,
        100 * twins // (higher * higher),
        min(tricks, 9),
        min(tricks, 4),
        min(tricks, 2),
        int(not deal.stock and size > tricks),
        int(tricks == 4 and place < 2),
        int(place == 0),
        int(place == 1),
        int(place == 3),
        _clip(ranked[0] * weight),
        _clip(ranked[1] * weight),
        _clip(ranked[2] * weight),
        _clip(leads[0] * weight),
        _clip(leads[2] * weight),
        max(-25, min(25, ranked[0])),
        max(-25, min(25, ranked[2])),
        int(ranked[0] > 0),
        int(ranked[2] <= 0),
    ]


def _clip(lead: float) -> int:
    return max(-200, min(200, int(lead)))
