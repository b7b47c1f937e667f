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
    """Hashes of the first few players with a full win whom it has beaten in a full win."""
    full_wins: int = 0
    """Wins over a player who stayed to the end."""
    unproven: int = 0
    """The net points that opponents who were not established have given it."""
    banned: bool = False
    """If so, it is on no leaderboard."""


class RatingChange(Struct, array_like=True):
    """All that a void has to take back from one player."""

    points: int
    variance: float
    won: bool
    beaten: list[str]
    full_win: bool
    unproven: int


class Counted(Struct):
    seats: list[RatingChange | None]
    """Empty once the match is voided."""


SKILL, COUNTED = Codec(Skill), Codec(Counted)
