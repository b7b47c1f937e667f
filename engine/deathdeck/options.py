"""The options of a match: their ranges and defaults."""

from dataclasses import dataclass

from deathdeck.reading import read_choice, read_int

MAX_DEALS = 200


@dataclass(frozen=True)
class Option:
    name: str
    default: int | str | None
    """`None` where it depends on the number of seats."""
    minimum: int | None = None
    maximum: int | None = None
    choices: tuple[str, ...] = ()

    def read(self, value: object, pointer: str) -> int | str:
        if self.minimum is None or self.maximum is None:
            return read_choice(value, pointer, self.choices)
        return read_int(value, pointer, self.minimum, self.maximum)


DEALS = Option("max_deals", MAX_DEALS, 1, MAX_DEALS)
DECKS = Option("decks", None, 2, 8)
KNOCK_LIMIT = Option("knock_limit", 2, 1, 4)
TARGET_POINTS = Option("target_score", 105, 1, 1_000_000)
TARGET_MARKS = Option("target_score", 10, 6, 1_000_000)
DISCARD = Option("discard", "blind", choices=("blind", "chosen"))
