"""What is stored of quick play."""

from typing import Literal, TypedDict

from deathdeck import Options
from deathdeck_service.store.codec import Codec
from deathdeck_service.store.values.players import PlayerKind

SeekStatus = Literal["waiting", "matched", "cancelled", "expired"]


class Terms(TypedDict):
    """What seeks must agree on."""

    game: str
    seats: int
    options: Options
    rated: bool
    turn_seconds: int
    kind: PlayerKind


class Seek(TypedDict):
    id: str
    app: str | None
    player_id: str
    terms: Terms
    rating: int
    created_at: int
    expires_at: int
    bots_at: int | None
    bot_level: str
    status: SeekStatus
    match_id: str | None


SEEK = Codec(Seek)


class Pairing(TypedDict):
    match_id: str
    app: str | None
    terms: Terms
    seats: list[str | None]
    """Each seat's player, or `None` for a bot."""
    bot_level: str


PAIRING = Codec(Pairing)
