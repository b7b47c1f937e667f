"""Whole deals that agree with what one seat has seen."""

from random import Random

from deathdeck.bots.chance import shuffle
from deathdeck.bots.tricks.thumb import CARELESS, GRABBING, THRIFTY, trick_points
from deathdeck.reading import Json
from deathdeck.tricks.score import PACK, SEATS, VALUES
from deathdeck.tricks.setup import load_tricks
from deathdeck.tricks.state import TricksDeal


class Beliefs:
    def __init__(self, view: Json, events: list[Json]) -> None:
        self.me: int = view["you"]["seat"]
        hands: list[list[str]] = [[] for _ in range(SEATS)]
        hands[self.me] = view["you"]["hand"]
        table = self.table = load_tricks({"hands": hands, "stock": [], "table": view["table"]})
        """The deal without its hidden cards and its finished tricks."""
        self.points = [0] * SEATS
        gone: set[int] = set()
        for winner, trick in table.taken:
            self.points[winner] += trick_points(trick)
            gone.update(trick)
        table.taken = []
        self.values_left = [0] * 16
        """How many cards of each value are in no finished trick."""
        for card in PACK:
            self.values_left[VALUES[card]] += card not in gone
        gone.update(table.hands[self.me], table.trick, [card for _, card in table.discards])
        self._unseen = [card for card in PACK if card not in gone]
        self._sizes: list[int] = [seat["hand_count"] for seat in view["seats"]]
        self._stock_size: int = view["stock_count"]

    def styles(self, random: Random) -> list[int]:
        styles = []
        for _ in range(SEATS):
            lot = random.random()
            styles.append(THRIFTY if lot < 0.5 else GRABBING if lot < 0.85 else CARELESS)
        return styles

    def sample(self, random: Random) -> TricksDeal:
        cards = self._unseen.copy()
        shuffle(cards, random)
        deal = self.table.copy()
        for seat, size in enumerate(self._sizes):
            if seat != self.me:
                deal.hands[seat] = [cards.pop() for _ in range(size)]
        deal.stock = cards[: self._stock_size]
        return deal
