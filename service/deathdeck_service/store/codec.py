"""How one kind of value is kept: as a JSON object with a format number.

A value is written in the oldest format that can hold it, so an older release goes on reading all
that it understands, and refuses the rest by number.
"""

from collections.abc import Mapping
from typing import Any, Generic, NamedTuple, TypeVar, cast

import orjson

from deathdeck_service.problems import Problem
from deathdeck_service.store.errors import Damaged

Value = TypeVar("Value", bound=Mapping[str, object])


class Added(NamedTuple):
    """A field that came with a later format. It is left out while it has its default."""

    format: int
    default: object = None


def newer_release() -> Problem:
    """During a rolling upgrade, the retry reaches a newer process."""
    return Problem("unavailable", "This was stored by a newer release of Deathdeck.")


class Codec(Generic[Value]):
    """A field that `shape` does not have is kept as it is."""

    def __init__(
        self,
        shape: type[Value],
        newest: int = 1,
        *,
        defaults: Mapping[str, object] | None = None,
        added: Mapping[str, Added] | None = None,
    ) -> None:
        self.newest = newest
        self._added = added or {}
        self._defaults = {name: field.default for name, field in self._added.items()}
        self._defaults.update(defaults or {})
        self._fields = frozenset(shape.__annotations__)

    def encode(self, value: Value) -> str:
        needs, stored = self.pack(value)
        return orjson.dumps({"format": needs, **stored}).decode()

    def decode(self, stored: bytes | str) -> Value:
        try:
            value = orjson.loads(stored)
            if value.pop("format") > self.newest:
                raise newer_release()
            return self.unpack(value)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise Damaged from error

    def decode_if_any(self, stored: bytes | None) -> Value | None:
        return None if stored is None else self.decode(stored)

    def pack(self, value: Value) -> tuple[int, dict[str, Any]]:
        """The format that a reader needs, and what to store."""
        needs, stored = 1 if self._fields.issuperset(value) else self.newest, dict(value)
        for name, (since, default) in self._added.items():
            if stored.pop(name, default) != default:
                needs, stored[name] = max(needs, since), value[name]
        return needs, stored

    def unpack(self, stored: dict[str, Any]) -> Value:
        return cast(Value, self._defaults | stored)

    def unknown(self, value: Value) -> dict[str, object]:
        if self._fields.issuperset(value):
            return {}
        return {name: value[name] for name in value.keys() - self._fields}
