"""The options of a match: their ranges, defaults and labels. Each family adds its own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from deathdeck.validation import below, read_choice, read_flag, read_int, read_object

MAX_DEALS = 200
Setting = int | str | dict[str, int]


@dataclass(frozen=True)
class Option:
    """A whole number in a range, one of `choices`, a group of `parts`, or else a switch."""

    name: str
    title: str
    about: str = ""
    rule: str = ""
    default: int | str | Callable[[int], int] | None = None
    """A value, or a function of the number of seats."""
    minimum: int | None = None
    maximum: int | None = None
    choices: Mapping[str, str] = field(default_factory=dict)
    """The title of each choice, by its id."""
    parts: tuple["Option", ...] = ()
    house_rule: bool = False
    """It is among a match's options only when it is set."""
    lower_minimum: tuple[int, str] | None = None
    """It holds in place of `minimum` when the option with this name is set."""

    @property
    def type(self) -> Literal["integer", "choice", "group", "boolean"]:
        if self.maximum is not None:
            return "integer"
        return "choice" if self.choices else "group" if self.parts else "boolean"

    @property
    def least(self) -> int:
        return self.lower_minimum[0] if self.lower_minimum else self.minimum or 0

    def default_for(self, seats: int) -> int | str | None:
        return self.default(seats) if callable(self.default) else self.default

    def read(self, value: object, pointer: str) -> Setting | None:
        """Validate a value. A switch that is off, or an empty group, gives `None`: left out."""
        if self.maximum is not None:
            return read_int(value, pointer, self.least, self.maximum)
        if self.choices:
            return read_choice(value, pointer, self.choices)
        if not self.parts:
            return read_flag(value, pointer) or None
        given = read_object(value, pointer, (), [part.name for part in self.parts])
        return {
            part.name: read_int(number, below(pointer, part.name), part.least, part.maximum or 0)
            for part in self.parts
            if (number := given.get(part.name)) is not None
        } or None


DEALS = Option(
    "max_deals",
    "Most deals",
    "The match ends after this many deals.",
    "G3",
    MAX_DEALS,
    1,
    MAX_DEALS,
)


def points(name: str, title: str, usual: int) -> Option:
    """A part of a house rule that sets what things are worth."""
    return Option(name, title, default=usual, minimum=0, maximum=1000)
