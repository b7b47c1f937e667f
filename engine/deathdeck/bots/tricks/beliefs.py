"""Whole deals that agree with what one seat has seen."""

from random import Random
from typing import Final

from deathdeck.bots.chance import shuffle
from deathdeck.bots.tricks.habits import read_habits
from deathdeck.bots.tricks.heuristics import CARELESS
from deathdeck.games.tricks.score import PACK, SEATS, VALUES, trick_points
from deathdeck.games.tricks.setup import load_tricks
from deathdeck.games.tricks.state import TricksDeal
from deathdeck.types import Event, SeatView

_TRUST: Final = 0.85
_TRIES: Final = 6


class Beliefs:
    def __init__(self, view: SeatView, events: list[Event]) -> None:
        self.me: int = view["you"]["seat"]
        hands: list[list[str]] = [[] for _ in range(SEATS)]
        hands[self.me] = view["you"]["hand"]
        assert view["table"] is not None
        table = self.table = load_tricks(
            view["options"], {"hands": hands, "stock": [], "table": view["table"]}
        )
        """The deal without its hidden cards and its finished tricks."""
        self.points = [0] * SEATS
        gone: set[int] = set()
        for winner, trick in table.taken:
            self.points[winner] += trick_points(trick, table.paid)
            gone.update(trick)
        table.taken = []
        self.values_left = [0] * 16
        """How many cards of each value are in no finished trick."""
        for card in PACK:
            self.values_left[VALUES[card]] += card not in gone
        gone.update(table.hands[self.me], table.trick, [card for _, card in table.discards])
        self._unseen = [card for card in PACK if card not in gone]
        self._habits = read_habits([seat["hand_count"] for seat in view["seats"]], events)
        self._stock_size: int = view["stock_count"]

    def styles(self, random: Random) -> list[int]:
        return [habits.style(random) for habits in self._habits]

    def sample(self, random: Random, styles: list[int]) -> TricksDeal:
        """Any unseen card may be anywhere, but a careful seat has probably kept its higher ones."""
        cards = self._unseen.copy()
        deal = self.table.copy()
        for seat, habits in enumerate(self._habits):
            if seat != self.me and styles[seat] != CARELESS and random.random() < _TRUST:
                for floor in habits.floors:
                    if floor:
                        deal.hands[seat].append(_pick(cards, floor, random))
        for seat, habits in enumerate(self._habits):
            while len(deal.hands[seat]) < len(habits.floors):
                deal.hands[seat].append(_pick(cards, 0, random))
        shuffle(cards, random)
        deal.stock = cards[: self._stock_size]
        return deal


def _pick(cards: list[int], floor: int, random: Random) -> int:
    """Take out a card at random: one that is worth `floor` or more, if a few tries find one."""
    for _ in range(_TRIES):
        place = int(random.random() * len(cards))
        if VALUES[cards[place]] >= floor:
            break
    return cards.pop(place)
