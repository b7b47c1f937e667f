"""Whom a new match may seat or invite, and the caps on unanswered invitations."""

from contextlib import suppress

from deathdeck.validation import require
from deathdeck_service.clock import now_ms
from deathdeck_service.language import N_
from deathdeck_service.matches.lifetime import NewSeat
from deathdeck_service.models.match import HostedMatch
from deathdeck_service.models.players import Profile
from deathdeck_service.problems import Problem
from deathdeck_service.store import Store
from deathdeck_service.store.errors import REDIS_ERRORS
from deathdeck_service.store.keyspace import ID

MAX_INVITATIONS = {"sent": 20, "received": 50}
"""`sent` is the lower, so that no one sender can use up another player's quota."""
_TOO_MANY = {
    "sent": N_("Too many of your invitations are unanswered."),
    "received": N_("That player has too many unanswered invitations."),
}
_STORING_MS = 10_000
"""A place whose match cannot be found is kept for this long, since it may be about to be stored."""


def players_for(
    store: Store, seats: list[NewSeat], app: str | None, creator: Profile | None, *, by_app: bool
) -> dict[str, Profile]:
    """The players that the seats name, if the caller may name them."""
    named = {number: p for number, seat in enumerate(seats) if (p := seat["player_id"])}
    if named and not creator and not by_app:
        raise Problem("forbidden", "A seat's `player_id` needs a player token, or the secret key.")
    ids = [player_id for player_id in named.values() if ID.fullmatch(player_id)]
    found = store.players.profiles(ids) if ids else {}
    for number, player_id in named.items():
        at, kind = f"/seats/{number}/player_id", seats[number]["kind"]
        known = player_id in found and found[player_id].app == app
        require(known, at, N_("There is no such player."))
        first = next(n for n, other in named.items() if other == player_id)
        require(first == number, at, "A player can have only one seat.")
        if creator and player_id == creator.id:
            require(kind == "player", at, 'To take a seat yourself, give it the kind "player".')
        elif creator and kind == "player":
            raise Problem("forbidden", 'To invite another player, give the seat the kind "open".')
    return found


class InvitationQuota:
    """The invitations that one request has counted, which are released if it fails."""

    def __init__(self, store: Store, keep_seconds: int) -> None:
        self._store, self._keep_seconds = store, keep_seconds
        self._taken: list[tuple[str, str, str]] = []

    def take_for(self, hosted: HostedMatch) -> None:
        for seat in hosted.seats:
            if seat.invited and seat.player_id:
                invitation = f"{hosted.id} {seat.player_id}"
                if hosted.host_id:
                    self._take(hosted.host_id, "sent", invitation)
                self._take(seat.player_id, "received", invitation)

    def release(self) -> None:
        with suppress(*REDIS_ERRORS):
            while self._taken:
                self._store.invitations.release(*self._taken.pop())

    def _take(self, player_id: str, direction: str, invitation: str) -> None:
        asked = player_id, direction, invitation, MAX_INVITATIONS[direction], self._keep_seconds
        if not self._store.invitations.take(*asked):
            self._release_answered(player_id, direction)
            if not self._store.invitations.take(*asked):
                raise Problem("rate_limited", _TOO_MANY[direction], retry_after=60)
        self._taken.append((player_id, direction, invitation))

    def _release_answered(self, player_id: str, direction: str) -> None:
        """Releases answered invitations. Only at the cap, so answering writes in no other slot."""
        taken, free = self._store.invitations.taken(player_id, direction), []
        matches = self._store.matches.find_many([each.partition(" ")[0] for each in taken])
        for invitation, at in taken.items():
            match_id, guest = invitation.split()
            if hosted := matches.get(match_id):
                waits = hosted.live and any(
                    s.invited and s.player_id == guest for s in hosted.seats
                )
            else:
                waits = now_ms() - at < _STORING_MS
            free += [] if waits else [invitation]
        self._store.invitations.release(player_id, direction, *free)
