"""What a seat's play in this deal suggests about its style and its hand. None of it is proof."""

from typing import Final

from deathdeck.bots.tricks.heuristics import PLAYS_HIGH, TRAITS
from deathdeck.cards import CARDS
from deathdeck.games.tricks.score import SEATS, VALUES
from deathdeck.types import Event

_LOW: Final = 4
_HIGH: Final = 7

CHOICES: Final = 48
"""The kinds of play in each situation."""


def kind_of_play(value: int, trick: list[int], kept_lower: bool) -> int:
    """The situation times `CHOICES`, plus the choice that was made in it."""
    highest = max(trick) if trick else 0
    height = int(highest > _LOW) + int(highest > _HIGH) + int(highest > 9)
    situation = 8 * len(trick) + 2 * height + int(len(set(trick)) < len(trick))
    choice = 8 * min(5, value // 2) + 4 * int(value > highest) + 2 * int(value in trick)
    return situation * CHOICES + choice + int(kept_lower)


class Habits:
    def __init__(self, size: int) -> None:
        self.floors = [0] * size
        """For each card in the hand, the least that it is likely to be worth. Highest first."""
        self._random_odds = 0.1
        self.shown = [0.5, 0.6, 0.8, 0.5]
        self.chances = [1.0] * TRAITS
        """How often it showed each trait, and could have. The first chance is a guess."""
        self._thrown = 0
        """The value with which it last gave up on a trick."""
        self.plays: list[int] = []
        """The kind of each, from `kind_of_play`."""

    def played(self, value: int, trick: list[int]) -> None:
        place, highest = len(trick), max(trick) if trick else 0
        fitting = [floor for floor in self.floors if floor <= value]
        self.plays.append(kind_of_play(value, trick, not fitting))
        if fitting:
            self.floors.remove(fitting[0])
            self._random_odds *= 0.9
        else:  # It had kept a lower card than it threw.
            self.floors = [0] * (len(self.floors) - 1)
            self._random_odds *= 4.0
        # A seat that gives up on a trick mostly throws its lowest card.
        if value <= (highest if place else _LOW):
            self.floors = [max(floor, min(value, _HIGH)) for floor in self.floors]
        self._thrown = value if place and value <= highest else 0
        if not place:
            self._note(place, value >= _HIGH)
        elif place < SEATS - 1:
            if value > highest or highest < _HIGH:
                self._note(place, value > highest)
            if value > highest and highest <= _LOW:
                self._note(PLAYS_HIGH, value > _HIGH)

    def _note(self, trait: int, shown: bool) -> None:
        self.chances[trait] += 1.0
        if shown:
            self.shown[trait] += 1.0

    def features(self) -> list[int]:
        return [
            sum(self.floors),
            max(self.floors) if self.floors else 0,
            self._thrown,
            int(20.0 * self._random_odds / (1.0 + self._random_odds)),
            int(10.0 * (self.shown[1] / self.chances[1] + self.shown[2] / self.chances[2])),
        ]


class HabitTracker:
    """Follows the habits of all seats, from what everyone sees."""

    def __init__(self, sizes: list[int]) -> None:
        self.habits = [Habits(size) for size in sizes]
        self._trick: list[int] = []

    def see(self, events: list[Event]) -> None:
        for event in events:
            if event["type"] == "played":
                value = VALUES[CARDS[event["card"]]]
                self.habits[event["seat"]].played(value, self._trick)
                self._trick.append(value)
            elif event["type"] == "drew":
                self.habits[event["seat"]].floors.append(0)
            elif event["type"] == "trick_won":
                self._trick = []


def shared_traits(habits: list[Habits]) -> list[int]:
    """Pool the seats' traits: they often play alike, and one deal shows little of each."""
    return [
        int(20.0 * sum([one.shown[n] for one in habits]) / sum([one.chances[n] for one in habits]))
        for n in range(TRAITS)
    ]


def read_habits(sizes: list[int], events: list[Event]) -> list[Habits]:
    """Work out each seat's habits from the events. `sizes` are those of the hands now."""
    before = sizes.copy()
    for event in events:
        if event["type"] in ("played", "drew"):
            before[event["seat"]] += 1 if event["type"] == "played" else -1
    tracker = HabitTracker(before)
    tracker.see(events)
    # They differ when events are missing.
    return [
        one if len(one.floors) == size else Habits(size)
        for one, size in zip(tracker.habits, sizes, strict=True)
    ]
