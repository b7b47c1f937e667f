"""Scores the cards left in a hand (D17, H4)."""

from collections.abc import Mapping
from typing import Final

from deathdeck.cards import NAMES, RANK_OF, RANKS, Pack, read_rank
from deathdeck.phrases import phrase
from deathdeck.types import DealScore, SeatScore
from deathdeck.validation import read_list, require

USUAL_POINTS: Final = {"ace": 1, "two": 20, "court": 10, "joker": 50}
Costs = tuple[int, ...]
"""The points that each card costs."""
HandCard = tuple[int, str]
"""A card, and how it is written."""


def costs_with(card_points: Mapping[str, int]) -> Costs:
    ace, two, court, joker = {**USUAL_POINTS, **card_points}.values()
    return (ace, two, 3, 4, 5, 6, 7, 8, 9, 10, court, court, court) * 4 + (joker,)


COSTS: Final = costs_with({})


def score_hands(hands: list[list[HandCard]], costs: Costs) -> DealScore:
    points = [sum(costs[card] for card, _ in hand) for hand in hands]
    breakdown: list[SeatScore] = [
        {
            "seat": seat,
            "points": points[seat],
            "items": [{"cards": [name], "points": costs[card]} for card, name in sorted(hand)],
        }
        for seat, hand in enumerate(hands)
    ]
    return {"points": points, "changes": points.copy(), "breakdown": breakdown}


def read_hands(value: object, pointer: str, cards: list[int]) -> list[list[HandCard]]:
    """Validate hands for scoring. Suits do not count, so a card may be its rank alone."""
    pack, hands = Pack(cards), list[list[HandCard]]()
    of_a_rank, seen = 4 * cards.count(0), [0] * len(RANKS)
    for seat, listed in enumerate(read_list(value, pointer)):
        hands.append([])
        for place, written in enumerate(read_list(listed, f"{pointer}/{seat}")):
            at, rank = f"{pointer}/{seat}/{place}", read_rank(written)
            name = pack.take_one(written, at) if rank is None else RANKS[rank]
            card = NAMES.index(name) if rank is None else rank
            hands[seat].append((card, name))
            if RANK_OF[card] >= 0:
                seen[RANK_OF[card]] += 1
                detail = phrase(
                    "Too many copies of {card}: the pack has {count}.",
                    card=name[0],
                    count=of_a_rank,
                )
                require(seen[RANK_OF[card]] <= of_a_rank, at, detail)
    return hands
