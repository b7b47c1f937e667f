"""The payloads of RQ jobs, and their results."""

from typing import NotRequired, TypedDict

from msgspec import Struct

from deathdeck_service.models.codec import Candidate, Codec, Move, SeatView


class MatchJob(Struct):
    """A turn or a hint."""

    match_id: str
    version: int
    app: str | None
    job: str
    candidates: bool = False


class BotMoveJob(Struct):
    view: SeatView
    level: str
    seed: str | None
    app: str | None
    job: str
    candidates: bool = False


class ReviewJob(Struct):
    match_id: str
    app: str | None
    deal: int
    seat: int
    judged: int
    """How many choices the jobs before this one have judged."""


class Advice(TypedDict):
    move: Move | None
    """None while the bot thinks."""
    candidates: NotRequired[list[Candidate]]


ADVICE_GIVEN = Codec(Advice)
