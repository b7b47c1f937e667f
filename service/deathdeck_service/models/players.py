"""A player's profile, list of matches and events."""

from typing import Literal

from msgspec import Struct

from deathdeck_service.language.names import safe_name
from deathdeck_service.models.codec import Codec

PlayerKind = Literal["person", "program"]
SeatKind = Literal["player", "bot", "open"]


class Device(Struct):
    hash: str
    created_at: int
    seen_at: int
    unused: bool = False
    """True until its token first comes with a request."""


class Profile(Struct):
    id: str
    app: str | None
    name: str
    kind: PlayerKind
    reference: str | None
    public: bool
    """Created with a publishable key, whose limits then apply to it."""
    created_at: int
    seen_at: int
    salt: str
    """Signs the tickets that a secret key gets for this player."""
    devices: list[Device] = []
    link_code_hash: str | None = None
    name_locked: bool = False
    banned: bool = False
    new_reference: str | None = None
    """The reference that the app is just now giving it."""

    def __post_init__(self) -> None:
        self.name = safe_name(self.name) or "Player"  # earlier releases stored any text


class Pointer(Struct):
    """What a reference or a link code leads to."""

    player_id: str


class PlayerEvent(Struct):
    type: str
    match_id: str
    update_id: str = ""
    """Lets an event that is delivered again be recognised."""


class ListedSeat(Struct, array_like=True):
    kind: SeatKind
    name: str | None
    level: str | None
    player_id: str | None
    total: int
    resigned: bool
    place: int | None

    def __post_init__(self) -> None:
        self.name = safe_name(self.name)


class Listed(Struct, array_like=True):
    """What a player's list shows of a match. It is stored without players' names."""

    changed_at: int
    """First, where `inbox_deliver.lua` reads it."""
    game: str
    status: str
    rated: bool
    voided: bool
    seats: list[ListedSeat]


class ListEntry(Struct):
    version: int
    ending: Listed | None
    """`None` while the match is live, since the match itself is read then."""
    facets: list[str]
    """With none, the match leaves the list."""


PROFILE, POINTER = Codec(Profile), Codec(Pointer)
PLAYER_EVENT, LIST_ENTRY = Codec(PlayerEvent), Codec(ListEntry)
