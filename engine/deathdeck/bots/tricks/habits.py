"""What a seat's play in this deal suggests about its style and its hand. None of it is proof."""

from random import Random
from typing import Final

from deathdeck.bots.tricks.heuristics import CARELESS, LAVISH, THRIFTY, TRAITS
from deathdeck.cards import CARDS
from deathdeck.games.tricks.score import SEATS, VALUES
from deathdeck.types import Event

_LOW: Final = 4
_HIGH: Final = 7
_THRIFTY_SHARE: Final = 0.25


class Habits:
    def __init__(self, size: int) -> None:
        self.floors = [0] * size
        """For each card in the hand, the least that it is likely to be worth. Highest first."""
        self._careless_odds = 0.1
        self._shown = [0.5, 0.6, 0.8, 0.5]
        self._chances = [1.0] * TRAITS
        """How often it showed each trait, and could have. The first chance is a guess."""

    def played(self, value: int, trick: list[int]) -> None:
        place, highest = len(trick), max(trick) if trick else 0
        fitting = [floor for floor in self.floors if floor <= value]
        if fitting:
            self.floors.remove(fitting[0])
            self._careless_odds *= 0.9
        else:  # It had kept a lower card than it threw.
            self.floors = [0] * (len(self.floors) - 1)
            self._careless_odds *= 4.0
        # A seat that gives up on a trick mostly throws its lowest card.
        if value <= (highest if place else _LOW):
            self.floors = [max(floor, min(value, _HIGH)) for floor in self.floors]
        if not place:
            self._note(place, value >= _HIGH)
        elif place < SEATS - 1:
            if value > highest or highest < _HIGH:
                self._note(place, value > highest)
            if value > highest and highest <= _LOW:
                self._note(LAVISH, value > _HIGH)

    def _note(self, trait: int, shown: bool) -> None:
        self._chances[trait] += 1.0
        if shown:
            self._shown[trait] += 1.0

    def style(self, random: Random) -> int:
        if random.random() * (1.0 + self._careless_odds) > 1.0:
            return CARELESS
        if random.random() < _THRIFTY_SHARE:
            return THRIFTY
        traits = 0
        for trait in range(TRAITS):
            if random.random() * self._chances[trait] < self._shown[trait]:
                traits |= 1 << trait
        return traits


def read_habits(sizes: list[int], events: list[Event]) -> list[Habits]:
    """`sizes` are those of the hands now."""
    before = sizes.copy()
    for event in events:
        if event["type"] in ("played", "drew"):
            before[event["seat"] or 0] += 1 if event["type"] == "played" else -1
    habits = [Habits(size) for size in before]
    trick: list[int] = []
    for event in events:
        if event["type"] == "played":
            value = VALUES[CARDS[event["card"]]]
            habits[event["seat"] or 0].played(value, trick)
            trick.append(value)
        elif event["type"] == "drew":
            habits[event["seat"] or 0].floors.append(0)
        elif event["type"] == "trick_won":
            trick = []
    for seat, size in enumerate(sizes):
        if len(habits[seat].floors) != size:  # Events are missing.
            habits[seat] = Habits(size)
    return habits
