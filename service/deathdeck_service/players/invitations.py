"""Whom a new match may seat or invite, and the caps on unanswered invitations."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from deathdeck.validation import require
from deathdeck_service.clock import now_ms
from deathdeck_service.language import N_
from deathdeck_service.matches.lifetime import NewSeat
from deathdeck_service.models.match import HostedMatch
from deathdeck_service.models.players import Profile
from deathdeck_service.players.identity import need_not_banned
from deathdeck_service.problems import Problem
from deathdeck_service.settings import DAY
from deathdeck_service.store import Store
from deathdeck_service.store.errors import REDIS_ERRORS
from deathdeck_service.store.keyspace import ID, invitations_between, quota

MAX_SENT, MAX_RECEIVED = 20, 50
"""Unanswered ones. The first is the lower, so that no one sender can use up another's quota."""
MAX_TO_ONE_PLAYER = 30
"""In a day, not counting those that were accepted. Withdrawing one does not make room."""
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
        if kind == "player":
            need_not_banned(found[player_id])
        first = next(n for n, other in named.items() if other == player_id)
        require(first == number, at, "A player can have only one seat.")
        if creator and player_id == creator.id:
            require(kind == "player", at, 'To take a seat yourself, give it the kind "player".')
        elif creator and kind == "player":
            raise Problem("forbidden", 'To invite another player, give the seat the kind "open".')
    return found


def blockers_of(store: Store, senders: Sequence[str | None], guests: Collection[str]) -> set[str]:
    return {guest for guest, _ in store.blocks.between(guests, list(filter(None, senders)))}


def _is_unanswered(hosted: HostedMatch, guest: str) -> bool:
    return hosted.live and any(seat.invited and seat.player_id == guest for seat in hosted.seats)


def _is_unaccepted(hosted: HostedMatch, guest: str) -> bool:
    return not any(seat.held and seat.player_id == guest for seat in hosted.seats)


class InvitationQuota:
    """The invitations that one request has counted, which are released if it fails."""

    def __init__(self, store: Store, keep_seconds: int) -> None:
        self._store, self._keep_seconds = store, keep_seconds
        self._taken: list[tuple[str, str]] = []

    def take_for(self, hosted: HostedMatch) -> None:
        for seat in hosted.seats:
            if not seat.invited or not (guest := seat.player_id):
                continue
            invitation = f"{hosted.id} {guest}"
            if host := hosted.host_id:
                detail = N_("Too many of your invitations are unanswered.")
                self._take(quota(host, "invitations-sent"), invitation, MAX_SENT, detail)
                detail = N_("You have invited that player too often today.")
                self._take(
                    invitations_between(host, guest), hosted.id, MAX_TO_ONE_PLAYER, detail, guest
                )
            detail = N_("That player has too many unanswered invitations.")
            self._take(quota(guest, "invitations-received"), invitation, MAX_RECEIVED, detail)
            if seat.blocks_host:  # it meets the cap like any other, but must not fill it
                self._store.quotas.release(*self._taken.pop())

    def release(self) -> None:
        with suppress(*REDIS_ERRORS):
            while self._taken:
                self._store.quotas.release(*self._taken.pop())

    def _take(self, key: str, member: str, limit: int, detail: str, to: str | None = None) -> None:
        asked = key, member, limit, DAY if to else self._keep_seconds
        if not self._store.quotas.take(*asked):
            self._release_answered(key, to)
            if not self._store.quotas.take(*asked):
                raise Problem("rate_limited", detail, retry_after=60)
        self._taken.append((key, member))

    def _release_answered(self, key: str, to: str | None) -> None:
        """Releases answered invitations. Only at the cap, so answering writes in no other slot."""
        taken, free = self._store.quotas.taken(key), []
        matches = self._store.matches.find_many([each.partition(" ")[0] for each in taken])
        for member, at in taken.items():
            match_id, _, guest = member.partition(" ")
            if hosted := matches.get(match_id):
                counts = _is_unaccepted(hosted, to) if to else _is_unanswered(hosted, guest)
            else:
                counts = bool(to) or now_ms() - at < _STORING_MS
            free += [] if counts else [member]
        self._store.quotas.release(key, *free)
