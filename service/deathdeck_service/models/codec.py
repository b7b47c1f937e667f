"""Stores a value as a JSON object with a format number, and checks its types as it is read."""

from typing import TYPE_CHECKING, Generic, TypeVar

import msgspec

from deathdeck import Match
from deathdeck.errors import NewerFormat
from deathdeck_service.problems import Problem

# msgspec cannot read the engine's unions of TypedDicts, so to it these are plain dicts.
if TYPE_CHECKING:
    from deathdeck import Move as Move
    from deathdeck import Options as Options
    from deathdeck import Result as Result
    from deathdeck import SeatView as SeatView
    from deathdeck.bots.review import Candidate as Candidate
    from deathdeck_service.models.events import MatchEvent as MatchEvent
else:
    Move = Options = Result = SeatView = Candidate = MatchEvent = dict

FORMAT = 3
"""The format that this release writes. A field that an earlier one lacks needs a default."""
_START = f'{{"format":{FORMAT},'
Value = TypeVar("Value")


class Damaged(Exception):
    """A stored value cannot be read, by this release or by any."""


class _Header(msgspec.Struct):
    format: int = 1


class NewerRelease(Problem):
    def __init__(self) -> None:
        super().__init__("unavailable", "This was stored by a newer release of Deathdeck.")


def _restore(kind: type, snapshot: object) -> Match:
    return Match.restore(snapshot)  # type: ignore[arg-type]


_ENCODER = msgspec.json.Encoder(enc_hook=Match.snapshot)
_HEADER = msgspec.json.Decoder(_Header)


class Codec(Generic[Value]):
    def __init__(self, kind: type[Value]) -> None:
        self._decoder = msgspec.json.Decoder(kind, dec_hook=_restore)

    def encode(self, value: Value) -> str:
        return _START + _ENCODER.encode(value).decode()[1:]

    def decode(self, stored: bytes | str | msgspec.Raw) -> Value:
        try:
            is_current = isinstance(stored, bytes) and stored.startswith(_START.encode())
            if not is_current and _HEADER.decode(stored).format > FORMAT:
                raise NewerRelease()
            return self._decoder.decode(stored)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            if isinstance(error.__cause__ or error, NewerFormat):
                raise NewerRelease() from None
            raise Damaged from error

    def decode_if_any(self, stored: bytes | None) -> Value | None:
        return None if stored is None else self.decode(stored)
