"""What an action did to a match in memory. Only the writer stores it."""

from dataclasses import dataclass, field
from typing import TypedDict

from deathdeck.record import RecordedMove
from deathdeck_service.models.events import MatchEvent
from deathdeck_service.models.match import HostedMatch


class SeatToken(TypedDict):
    seat: int
    token: str


class Secrets(TypedDict, total=False):
    """The tokens and codes that a response holds once, beside the view."""

    seat_tokens: list[SeatToken]
    host_token: str
    watch_token: str
    join_code: str | None
    seat: int
    seat_token: str


@dataclass
class Change:
    events: list[MatchEvent]
    """If this is empty, nothing changed, and nothing is stored."""
    move: RecordedMove | None = None
    rematch: tuple[HostedMatch, "Change"] | None = None
    secrets: Secrets = field(default_factory=Secrets)
    old_code_hash: str | None = None
    """The hash of a join code that must stop working."""
