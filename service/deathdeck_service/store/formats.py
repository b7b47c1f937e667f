"""Stored values are JSON objects with a format number."""

import orjson

from deathdeck.reading import Json
from deathdeck_service.problems import Problem

FORMAT = 1


def encode(value: Json) -> str:
    return orjson.dumps({"format": FORMAT, **value}).decode()


def decode(stored: bytes | str) -> Json:
    """A release with a new format migrates the older ones here."""
    value: Json = orjson.loads(stored)
    if value.pop("format") != FORMAT:
        # During a rolling upgrade, the retry reaches a newer process.
        raise Problem("unavailable", "This was stored by a newer release of Deathdeck.")
    return value
