"""What is stored of a player: the profile, the list of matches, the events and the ratings."""

from typing import Literal, NotRequired, TypedDict

from deathdeck_service.store.codec import Codec
from deathdeck_service.store.values.matches import SeatKind

PlayerKind = Literal["person", "program"]


class Device(TypedDict):
    hash: str
    created_at: int
    seen_at: int
    unused: NotRequired[bool]
    """Until its token first comes with a request."""


class Profile(TypedDict):
    id: str
    app: str | None
    name: str
    kind: PlayerKind
    reference: str | None
    public: bool
    """Made with a publishable key, whose limits then apply to it."""
    created_at: int
    seen_at: int
    devices: list[Device]
    link_code_hash: str | None
    salt: str
    """It signs the tickets that a secret key gets for this player."""


PROFILE = Codec(Profile)


class Pointer(TypedDict):
    """What a reference or a link code leads to."""

    player_id: str


POINTER = Codec(Pointer)


class PlayerEvent(TypedDict):
    type: str
    match_id: str


PLAYER_EVENT = Codec(PlayerEvent)


class ListedSeat(TypedDict):
    seat: int
    kind: SeatKind
    name: str | None
    level: str | None
    player_id: str | None
    total: int
    resigned: bool


class Listed(TypedDict):
    """What a player's list shows of a match. It is stored without players' names."""

    game: str
    status: str
    rated: bool
    changed_at: int
    seats: list[ListedSeat]
    winners: list[int]


class ListEntry(TypedDict):
    version: int
    ending: Listed | None
    """While the match is live, the match itself is read."""


LIST_ENTRY = Codec(ListEntry)


class Notice(TypedDict):
    """One player's part of a fact."""

    player_id: str
    facets: list[str]
    """With none, the match leaves the player's list."""
    events: list[str]


class Placing(TypedDict):
    """A seat at the end of a rated match. With no player and no level, its player was erased."""

    player_id: str | None
    level: str | None
    rank: int
    won: bool


class Fact(ListEntry):
    """What one version of a match means for its players."""

    listing: str
    app: str | None
    notices: list[Notice]
    placings: list[Placing]


FACT = Codec(Fact)


class Skill(TypedDict):
    kind: PlayerKind
    mu: float
    sigma: float
    matches: int
    wins: int


SKILL = Codec(Skill)
