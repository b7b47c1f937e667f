"""Validates JSON input. Every error has a JSON pointer to the value at fault."""

from collections.abc import Collection, Mapping, Sequence
from operator import index
from typing import SupportsIndex, TypeVar

from deathdeck.errors import InvalidInput
from deathdeck.phrases import phrase

Word = TypeVar("Word", bound=str)
NOT_WHOLE = phrase("Must be a whole number.")


def below(pointer: str, key: object) -> str:
    """The JSON pointer (RFC 6901) of a member."""
    return pointer + "/" + str(key).replace("~", "~0").replace("/", "~1")


def require(condition: object, pointer: str, detail: str) -> None:
    if not condition:
        raise InvalidInput(pointer, detail)


def read_object(
    value: object, pointer: str, required: Collection[str], optional: Collection[str] = ()
) -> Mapping[str, object]:
    if not isinstance(value, dict):
        raise InvalidInput(pointer, "Must be an object.")
    for key in value:
        if key not in required and key not in optional:
            raise InvalidInput(below(pointer, key), "Unknown field.")
    for key in required:
        if key not in value:
            raise InvalidInput(below(pointer, key), "This field is required.")
    return value


def read_list(value: object, pointer: str, least: int = 0, most: int = 500) -> Sequence[object]:
    if not isinstance(value, list | tuple):
        raise InvalidInput(pointer, "Must be a list.")
    if not least <= len(value) <= most:
        span = str(least) if least == most else f"{least} to {most}"
        raise InvalidInput(pointer, f"Must have {span} entries, not {len(value)}.")
    return value


def whole_number(value: object) -> int | None:
    """Convert 11.0 or a NumPy integer to an int. Return `None` for the likes of "11" and True."""
    if type(value) is int:
        return value
    if isinstance(value, float):
        return int(value) if value.is_integer() else None
    if isinstance(value, bool) or not isinstance(value, SupportsIndex):
        return None
    try:
        return index(value)
    except TypeError:  # Every NumPy array has `__index__`, but only a single integer's works.
        return None


def read_int(value: object, pointer: str, least: int, most: int) -> int:
    number = whole_number(value)
    if number is None:
        raise InvalidInput(pointer, NOT_WHOLE)
    if not least <= number <= most:
        raise InvalidInput(pointer, out_of_range(least, most))
    return number


def out_of_range(least: object, most: object) -> str:
    if least == most:
        return f"Must be {least}."
    return phrase("Must be from {least} to {most}.", least=least, most=most)


def read_index(value: object, pointer: str, count: int, noun: str) -> int:
    """The number of a seat or a pile."""
    number = whole_number(value)
    if number is None or not 0 <= number < count:
        raise InvalidInput(pointer, f"No such {noun}: they are 0 to {count - 1}.")
    return number


def read_flag(value: object, pointer: str) -> bool:
    if not isinstance(value, bool):
        raise InvalidInput(pointer, "Must be true or false.")
    return value


def read_choice(value: object, pointer: str, choices: Collection[Word]) -> Word:
    if isinstance(value, str):
        for choice in choices:
            if choice == value:
                return choice
    raise InvalidInput(pointer, f"Must be one of: {', '.join(choices)}.")


def read_seed(value: object) -> str:
    """Return a seed as text. A whole number stands for its digits."""
    number = whole_number(value)
    if number is None and not isinstance(value, str):
        raise InvalidInput("/seed", "Must be text or a whole number.")
    return str(value if number is None else number)
