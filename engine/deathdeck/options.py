"""The options of a match: their ranges and defaults. Each family adds its own."""

from collections.abc import Callable
from dataclasses import dataclass

from deathdeck.validation import read_choice, read_int

MAX_DEALS = 200


@dataclass(frozen=True)
class Option:
    """A whole number in a range, or one of `choices`."""

    name: str
    about: str
    default: int | str | Callable[[int], int]
    """A function is given the number of seats."""
    minimum: int | None = None
    maximum: int | None = None
    choices: tuple[str, ...] = ()

    def default_for(self, seats: int) -> int | str:
        return self.default(seats) if callable(self.default) else self.default

    def read(self, value: object, pointer: str) -> int | str:
        if self.minimum is None or self.maximum is None:
            return read_choice(value, pointer, self.choices)
        return read_int(value, pointer, self.minimum, self.maximum)


DEALS = Option("max_deals", "The match ends after this many deals (G3).", MAX_DEALS, 1, MAX_DEALS)


def target_score(default: int, minimum: int) -> Option:
    about = "The total, or the marks, that end the match (D18, L9)."
    return Option("target_score", about, default, minimum, 1_000_000)
