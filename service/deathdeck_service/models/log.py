"""What is stored beside a match: its log, results, reviews, receipts and join code."""

from typing import TYPE_CHECKING

from msgspec import Raw, Struct, field

from deathdeck.bots.review import Judgement
from deathdeck_service.models.codec import Codec, Damaged, MatchEvent, Move, Result
from deathdeck_service.models.match import MATCH, HostedMatch, Outage

if TYPE_CHECKING:

    class JudgedChoice(Judgement):
        index: int
else:
    JudgedChoice = dict


class LogEntry(Struct, omit_defaults=True):
    """One version: a checkpoint with the whole `state`, or a move to replay."""

    at: int
    events: list[MatchEvent]
    state: Raw = Raw()
    """Left encoded, since most readers want only the events."""
    seat: int = -1
    move: Move | None = None
    deadline: int | None = None

    def checkpoint(self) -> HostedMatch:
        if not self.state:
            raise Damaged
        return MATCH.decode(self.state)


class Review(Struct):
    ready: bool
    choices: list[JudgedChoice]


class Receipt(Struct, omit_defaults=True):
    request: str
    answer: tuple[int, int, str] | None = None
    """The checkpoint, the version and the language from which the response is built again."""
    sealed: str = ""
    """Or the response itself, encrypted. With both, only its secrets are sealed."""


class JoinCode(Struct):
    match_id: str


class UptimeRecord(Struct):
    heartbeat: int = field(name="pulse")
    outages: list[Outage] = field(default_factory=list)


ENTRY, RESULT, REVIEW = Codec(LogEntry), Codec(Result), Codec(Review)
RECEIPT, JOIN_CODE, UPTIME = Codec(Receipt), Codec(JoinCode), Codec(UptimeRecord)
