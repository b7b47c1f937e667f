"""Encodes actions and observations as numbers, in the fixed order of docs/training.md."""

from typing import Final

from deathdeck.games.tricks.score import PACK, SEATS
from deathdeck.games.tricks.state import DISCARD, PLAY, TricksDeal

ACTIONS: Final[list[int]] = [kind + card for kind in (PLAY, DISCARD) for card in PACK]
_CARDS: Final[int] = len(PACK)
_PLACES: Final[list[int]] = [PACK.index(card) if card in PACK else -1 for card in range(52)]


def observe(deal: TricksDeal, me: int) -> list[int]:
    seen = [0] * ((2 + SEATS) * _CARDS)
    for card in deal.hands[me]:
        seen[_PLACES[card]] = 1
    for _, card in deal.discards:
        seen[_CARDS + _PLACES[card]] = 1
    for _, trick in deal.taken:
        for card in trick:
            seen[_CARDS + _PLACES[card]] = 1
    for place, card in enumerate(deal.trick):
        seen[(2 + (deal.trick_seats[place] - me) % SEATS) * _CARDS + _PLACES[card]] = 1
    points = deal.points()
    for step in range(SEATS):
        seat = (me + step) % SEATS
        seen += [len(deal.hands[seat]), int(deal.turn == seat), points[seat]]
    seen += [len(deal.stock), int(deal.discarding())]
    return seen
