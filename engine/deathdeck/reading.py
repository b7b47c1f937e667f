"""Checked access to JSON that came from outside. Every failure names its place."""

from collections.abc import Collection
from typing import Any

from deathdeck.errors import InvalidInput

Json = dict[str, Any]


def below(pointer: str, key: object) -> str:
    """The JSON pointer (RFC 6901) of a member."""
    return pointer + "/" + str(key).replace("~", "~0").replace("/", "~1")


def require(condition: object, pointer: str, detail: str) -> None:
    if not condition:
        raise InvalidInput(pointer, detail)


def read_object(
    value: object, pointer: str, required: Collection[str], optional: Collection[str] = ()
) -> Json:
    if not isinstance(value, dict):
        raise InvalidInput(pointer, "Must be an object.")
    for key in value:
        require(key in required or key in optional, below(pointer, key), "Unknown field.")
    for key in required:
        require(key in value, below(pointer, key), "This field is required.")
    return value


def read_list(value: object, pointer: str, least: int = 0, most: int = 500) -> list[Any]:
    if not isinstance(value, list):
        raise InvalidInput(pointer, "Must be a list.")
    if not least <= len(value) <= most:
        span = str(least) if least == most else f"{least} to {most}"
        raise InvalidInput(pointer, f"Must have {span} entries, not {len(value)}.")
    return value


def read_int(value: object, pointer: str, least: int, most: int) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int):
        raise InvalidInput(pointer, "Must be a whole number.")
    span = str(least) if least == most else f"from {least} to {most}"
    require(least <= value <= most, pointer, f"Must be {span}.")
    return value


def read_index(value: object, pointer: str, count: int, noun: str) -> int:
    """The number of a seat or a pile."""
    try:
        return read_int(value, pointer, 0, count - 1)
    except InvalidInput:
        raise InvalidInput(pointer, f"No such {noun}: they are 0 to {count - 1}.") from None


def read_flag(value: object, pointer: str) -> bool:
    if not isinstance(value, bool):
        raise InvalidInput(pointer, "Must be true or false.")
    return value


def read_choice(value: object, pointer: str, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InvalidInput(pointer, f"Must be one of: {', '.join(choices)}.")
    return value
