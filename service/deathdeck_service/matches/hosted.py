"""A match together with who sits at it and who may do what."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from deathdeck import Match
from deathdeck.types import Status
from deathdeck_service.language import N_
from deathdeck_service.problems import Problem
from deathdeck_service.store.matches import MatchIndex
from deathdeck_service.store.values import Outage, SeatKind

MatchStatus = Status | Literal["abandoned"]

_WRONG_STATUS: dict[MatchStatus, str] = {
    "waiting": N_("The match has not started yet."),
    "playing": N_("A deal is being played."),
    "between_deals": N_("The next deal has not been dealt yet."),
    "finished": N_("The match is over."),
    "abandoned": N_("The match was abandoned."),
}
STATUSES = tuple(_WRONG_STATUS)
LIVE: tuple[MatchStatus, ...] = ("waiting", "playing", "between_deals")


@dataclass
class Seat:
    kind: SeatKind
    name: str | None = None
    level: str | None = None
    reference: str | None = None
    token_hash: str | None = None
    """Kept while a bot plays for the seat's player, whose token then only watches."""
    token_salt: str | None = None
    """With the app's key, it makes the token of a player who joined with a reference."""
    brought_reference: bool = False
    """Whether the reference came with the player, and so leaves with them."""
    time_outs: int = 0
    """In a row. They are counted only in a match with `away_after`."""
    unknown: dict[str, object] = field(default_factory=dict)
    """Fields that a later release stored."""

    def give_to_player(self) -> None:
        self.kind, self.level, self.time_outs = "player", None, 0

    def give_to_bot(self, level: str) -> None:
        self.kind, self.level, self.time_outs = "bot", level, 0


class MatchSettings(NamedTuple):
    """What its maker chose for a match, and a rematch keeps."""

    reference: str | None
    webhook_url: str | None
    auto_deal: bool
    hints: bool
    turn_seconds: int | None
    bot_pause_seconds: float
    away_after: int | None
    webhook_events: list[str] | None


class Credential(NamedTuple):
    """What a caller opens a match with: a token, or else an app's secret key."""

    token_hash: str = ""
    app: str | None = None


class Role(NamedTuple):
    host: bool = False
    seat: int | None = None

    def need_seat(self) -> int:
        if self.seat is None:
            raise Problem("forbidden", "This needs the token of a seat that a player holds.")
        return self.seat


SPECTATOR = Role()


@dataclass
class HostedMatch:
    id: str
    match: Match
    seats: list[Seat]
    settings: MatchSettings
    host_hash: str
    watcher_hashes: list[str]
    """The watch token, then the tokens of those who left before the start."""
    created_at: int
    app: str | None
    join_code_hash: str | None = None
    practice: bool = False
    from_position: bool = False

    version: int = 0
    changed_at: int = 0
    checkpoint: int = 0
    """The last version whose log entry holds the whole state."""
    dealt_at_version: int = 0
    seat_changes: int = 0
    deadline: int | None = None
    timed_out: bool = False
    abandoned: bool = False
    rematch_id: str | None = None
    unknown: dict[str, object] = field(default_factory=dict)
    """Fields that a later release stored."""
    outages: Sequence[Outage] = ()
    """Not stored with the match. Whoever shows or enforces its deadline sets them."""

    @property
    def status(self) -> MatchStatus:
        return "abandoned" if self.abandoned else self.match.status

    @property
    def live(self) -> bool:
        return self.status in LIVE

    @property
    def turn(self) -> int | None:
        return None if self.abandoned else self.match.turn

    @property
    def index(self) -> MatchIndex:
        return MatchIndex(self.id, self.app, self.created_at, self.join_code_hash)

    @property
    def bot_on_turn(self) -> bool:
        turn = self.turn
        return turn is not None and (self.seats[turn].kind == "bot" or self.is_away(turn))

    @property
    def player_waits(self) -> bool:
        return any(s.kind == "player" and not self.is_away(n) for n, s in enumerate(self.seats))

    def is_away(self, seat: int) -> bool:
        most = self.settings.away_after
        return most is not None and self.seats[seat].time_outs >= most

    def has_resigned(self, seat: int) -> bool:
        return seat in self.match.resigned

    def worker_needed_at(self) -> int | None:
        """When a bot should move, for its own seat or for one that is out of time."""
        if self.bot_on_turn:
            return self.changed_at + round(self.settings.bot_pause_seconds * 1000)
        return self.deadline

    def token_hashes(self) -> list[str]:
        seats = [seat.token_hash for seat in self.seats if seat.token_hash]
        return [*seats, self.host_hash, *self.watcher_hashes]

    def token_hash_for(self, credential: Credential) -> str:
        """The secret key of the match's own app stands for the host token."""
        if credential.app is None:
            return credential.token_hash
        if credential.app != self.app:
            raise Problem("unauthorized", "That key's app did not make this match.")
        return self.host_hash

    def role_of(self, token_hash: str | None) -> Role:
        if token_hash is not None:
            for number, seat in enumerate(self.seats):
                if seat.token_hash == token_hash:
                    return Role(seat=number) if seat.kind == "player" else SPECTATOR
            if token_hash == self.host_hash:
                return Role(host=True)
            if token_hash in self.watcher_hashes:
                return SPECTATOR
        raise Problem("unauthorized", "That token or ticket does not open this match.")

    def need_version(self, version: int | None) -> None:
        if version is not None and version != self.version:
            detail = N_("The match has moved on since you last saw it.")
            raise Problem("stale_version", detail, version=self.version)

    def need_status(self, *allowed: MatchStatus, or_else: str | None = None) -> None:
        """`or_else` is what to say of a live match, where its status is not the cause."""
        if self.status not in allowed:
            cause = or_else if self.live else None
            raise Problem("wrong_status", cause or _WRONG_STATUS[self.status])


def no_such_match() -> Problem:
    return Problem("not_found", N_("There is no such match. It may have expired."))
