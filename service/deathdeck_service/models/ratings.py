"""A player's skill in one game, and what each rated match did to it."""

from msgspec import Struct

from deathdeck_service.models.codec import Codec
from deathdeck_service.models.players import PlayerKind


class Skill(Struct):
    kind: PlayerKind
    mu: float
    sigma: float
    matches: int
    wins: int
    beaten: list[str] = []
    """Hashes of the first few players whom it has beaten in matches that they played out."""
    banned: bool = False
    """If so, it is on no leaderboard."""


class RatingChange(Struct, array_like=True):
    """All that a void has to take back from one player."""

    points: int
    variance: float
    won: bool
    beaten: list[str]


class Counted(Struct):
    seats: list[RatingChange | None]
    """Empty once the match is voided."""


SKILL, COUNTED = Codec(Skill), Codec(Counted)
