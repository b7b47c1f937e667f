"""Quick play's seeks and pairings."""

from typing import Literal

from msgspec import Struct

from deathdeck_service.models.codec import Codec, Options
from deathdeck_service.models.players import PlayerKind

SeekStatus = Literal["waiting", "matched", "cancelled", "expired"]


class Terms(Struct):
    """What seeks must agree on."""

    game: str
    seats: int
    options: Options
    rated: bool
    turn_seconds: int
    kind: PlayerKind


class Seek(Struct):
    id: str
    app: str | None
    player_id: str
    terms: Terms
    rating: int
    created_at: int
    expires_at: int
    bots_at: int | None
    bot_level: str
    status: SeekStatus = "waiting"
    match_id: str | None = None


SEEK = Codec(Seek)


class Pairing(Struct):
    match_id: str
    app: str | None
    terms: Terms
    seats: list[str | None]
    """Each seat's player, or `None` for a bot."""
    bot_level: str


PAIRING = Codec(Pairing)
