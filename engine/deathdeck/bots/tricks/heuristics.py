"""Rules of thumb for choosing a card: `medium`'s own, and those that `hard` expects of others."""

from typing import Final

from deathdeck.bits import has_bit
from deathdeck.games.tricks.score import SEATS, VALUES, Payouts, trick_points

GREEDY: Final = -1
RANDOM: Final = -2
"""Any other style is a mask of traits. Bits 0 to 2 are the places from which it goes for tricks."""
PLAYS_HIGH: Final = 3
"""The trait of doing so with the highest card, and not the lowest that is high enough."""
TRAITS: Final = 4
TRAIT_STYLES: Final[list[int]] = list(range(1 << TRAITS))

_VALUES: Final[list[int]] = VALUES
_STAYS_HIGHEST: Final[list[list[float]]] = [
    [min(1.0, value / 11) ** threats for value in range(16)] for threats in range(2 * SEATS)
]
"""Roughly, the chance that a value stays highest, by the number of cards that could beat it."""


def greedy_choice(
    hand: list[int], played: list[int], paid: Payouts, threats_per_seat: int, spending: float
) -> int:
    """Take rich tricks with the cheapest card that is likely to, and give little to the rest.

    `threats_per_seat`, 1 or 2, is how many cards of each seat yet to play might beat it. A larger
    `spending` makes high cards cheaper to play.
    """
    values = [_VALUES[card] for card in played]
    highest, to_come = max(values) if values else -1, SEATS - 1 - len(played)
    pot = sum(values) + 5 * to_come + paid.pair * (len(values) - len(set(values)))
    best, best_score = hand[0], -999.0
    for card in hand:
        value = _VALUES[card]
        if to_come:
            points = pot + value + (paid.pair if value in values else 0)
        else:
            points = trick_points([*played, card], paid)
        chance = _STAYS_HIGHEST[threats_per_seat * to_come][value] if value > highest else 0.0
        score = points * (chance - (1.0 - chance) / 3.0) - value * value / spending
        if score > best_score:
            best, best_score = card, score
    return best


def lowest(hand: list[int]) -> int:
    best = hand[0]
    for card in hand:
        if _VALUES[card] < _VALUES[best]:
            best = card
    return best


def trait_choice(traits: int, hand: list[int], played: list[int], paid: Payouts) -> int:
    """Go for the trick or throw the lowest card. In last place, take it with what pays best."""
    place, highest = len(played), -1
    last = place == SEATS - 1
    best, most = lowest(hand), -99
    if not last and not has_bit(traits, place):
        return best
    for card in played:
        highest = max(highest, _VALUES[card])
    for card in hand:
        value = _VALUES[card]
        if value > highest:
            if last:
                gain = trick_points([*played, card], paid) - 2 * value
            else:
                gain = value if has_bit(traits, PLAYS_HIGH) or not place else -value
            if gain > most:
                best, most = card, gain
    return best


def style_choice(style: int, hand: list[int], played: list[int], paid: Payouts) -> int:
    if style == RANDOM or len(hand) == 1:
        return hand[0]  # A sampled hand is in random order.
    return (
        greedy_choice(hand, played, paid, 2, 8.0)
        if style == GREEDY
        else trait_choice(style, hand, played, paid)
    )
