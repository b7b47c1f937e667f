"""What a job is given, and what it answers."""

from typing import Any, NotRequired, TypedDict

from deathdeck import Move, SeatView
from deathdeck.bots.review import Candidate
from deathdeck.games import GAMES
from deathdeck_service.store.codec import Added, Codec


class MatchJob(TypedDict):
    """A turn or a hint."""

    match_id: str
    version: int
    app: str | None
    job: str
    candidates: NotRequired[bool]


MATCH_JOB = Codec(MatchJob, 2, added={"candidates": Added(2, False)})


class BotMoveJob(TypedDict):
    view: SeatView
    level: str
    seed: str | None
    app: str | None
    job: str
    candidates: NotRequired[bool]


class _BotMoveCodec(Codec[BotMoveJob]):
    def pack(self, value: BotMoveJob) -> tuple[int, dict[str, Any]]:
        needs, stored = super().pack(value)
        house_rules = GAMES[value["view"]["game"]].house_rules
        return needs if house_rules.isdisjoint(value["view"]["options"]) else 2, stored


BOT_MOVE_JOB = _BotMoveCodec(BotMoveJob, 2, added={"candidates": Added(2, False)})


class ReviewJob(TypedDict):
    match_id: str
    app: str | None
    deal: int
    seat: int
    judged: int
    """How many choices the slices before this one have judged."""


REVIEW_JOB = Codec(ReviewJob)


class Advice(TypedDict):
    move: Move | None
    """None while the bot thinks."""
    candidates: NotRequired[list[Candidate]]


ADVICE_GIVEN = Codec(Advice)
