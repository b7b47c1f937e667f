"""Whole deals that agree with what one seat has seen."""

from random import Random
from typing import Final

from deathdeck.bits import BITS, has_bit, mask_of
from deathdeck.bots.shuffle import shuffle
from deathdeck.bots.tricks.habits import Habits, read_habits
from deathdeck.bots.tricks.heuristics import RANDOM
from deathdeck.games.tricks.score import PACK, SEATS, VALUES, trick_points
from deathdeck.games.tricks.setup import load_tricks
from deathdeck.games.tricks.state import TricksDeal
from deathdeck.types import Event, SeatView

_FLOORS_HOLD: Final = 0.85
"""The chance that a hand is as high as its `Habits.floors` suggest."""
_TRIES: Final = 6
_PACK: Final[list[int]] = PACK


def infer_beliefs(view: SeatView, events: list[Event]) -> "Beliefs":
    me, table = view["you"]["seat"], view["table"]
    hands: list[list[str]] = [[] for _ in range(SEATS)]
    hands[me] = view["you"]["hand"]
    assert table is not None
    seen = load_tricks(view["options"], {"hands": hands, "stock": [], "table": table})
    habits = read_habits([seat["hand_count"] for seat in view["seats"]], events)
    return Beliefs(seen, me, view["stock_count"], habits)


def sample(view: SeatView, events: list[Event], random: Random) -> TricksDeal:
    """Sample a deal with no guess at styles, since the rules prove nothing about a hand."""
    return infer_beliefs(view, events).sample(random, [RANDOM] * SEATS)


class Beliefs:
    def __init__(self, table: TricksDeal, me: int, stock_size: int, habits: list[Habits]) -> None:
        self.me = me
        self.table = table
        """The deal as this seat sees it. Its stock and its other hands are never read."""
        self.habits = habits
        self.stock_size = stock_size
        self.points = [0] * SEATS
        gone = mask_of(table.hands[me]) | mask_of(table.trick)
        for winner, trick in table.taken:
            self.points[winner] += trick_points(trick, table.paid)
            gone |= mask_of(trick)
        for _, card in table.discards:
            gone |= BITS[card]
        self.unseen = [card for card in _PACK if not has_bit(gone, card)]

    def sample(self, random: Random, styles: list[int]) -> TricksDeal:
        """Deal out the unseen cards. A seat that is not random has probably kept higher ones."""
        cards = self.unseen.copy()
        deal = self.table.copy()
        for seat, habits in enumerate(self.habits):
            if seat != self.me and styles[seat] != RANDOM and random.random() < _FLOORS_HOLD:
                for floor in habits.floors:
                    if floor:
                        deal.hands[seat].append(_pick(cards, floor, random))
        for seat, habits in enumerate(self.habits):
            while len(deal.hands[seat]) < len(habits.floors):
                deal.hands[seat].append(_pick(cards, 0, random))
        shuffle(cards, random)
        deal.stock = cards[: self.stock_size]
        return deal


def _pick(cards: list[int], floor: int, random: Random) -> int:
    """Take out a card at random: one that is worth `floor` or more, if a few tries find one."""
    for _ in range(_TRIES):
        place = int(random.random() * len(cards))
        if VALUES[cards[place]] >= floor:
            break
    return cards.pop(place)
