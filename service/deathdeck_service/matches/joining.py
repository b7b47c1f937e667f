"""Taking a seat with a join code, or by an invitation."""

import secrets
from typing import NamedTuple

from deathdeck_service.language import N_
from deathdeck_service.matches import lobby, tokens
from deathdeck_service.matches.change import Change
from deathdeck_service.models.events import MatchEvent
from deathdeck_service.models.match import Credential, HostedMatch, Role
from deathdeck_service.models.players import Profile
from deathdeck_service.problems import Problem


class AppUser(NamedTuple):
    """A user who joins through their app's back end, by reference and secret key."""

    reference: str
    app: str
    secret_key: str

    def seat_token(self, match_id: str, salt: str) -> str:
        """Derives the seat's token, so that joining again signs no device out."""
        return tokens.derived_token(tokens.SEAT, self.secret_key, f"{match_id}.{salt}")


Joined = tuple[Change, Role]
"""A change with no events changed nothing: the joiner has the seat and the token already."""


def join(hosted: HostedMatch, name: str | None, user: AppUser | None) -> Joined:
    if user and user.app != hosted.app:
        raise Problem("forbidden", "Only the app that made the match can join with a reference.")
    if hosted.abandoned:
        hosted.need_status("waiting")
    for number, seat in enumerate(hosted.seats):
        if user and seat.reference == user.reference and seat.held:
            change = _rejoin(hosted, number, None if seat.player_id else user)
            return change, Role(seat=number if seat.kind == "player" else None)
    number = _choose_seat(hosted, user.reference if user else None)
    seat = hosted.seats[number]
    seat.name = seat.name if name is None else name
    if user and seat.reference != user.reference:
        seat.reference, seat.brought_reference = user.reference, True
    event, token = lobby.player_event("seat_joined", number, seat), _new_token(hosted, number, user)
    return lobby.assign_token(hosted, number, event, token), Role(seat=number)


def join_as(hosted: HostedMatch, name: str | None, player: Profile) -> Joined:
    """Seats a player. One who was invited takes the seat that is kept for them."""
    if hosted.abandoned:
        hosted.need_status("waiting")
    number = hosted.seat_of(player.id)
    if number is not None and hosted.seats[number].held:
        change = _rejoin(hosted, number, None)
    else:
        number = _choose_seat(hosted, player.reference) if number is None else number
        change = lobby.seat_player(hosted, number, player, name)
        change.secrets = {"seat": number, "seat_token": ""}
    return change, hosted.role_of(Credential(player_id=player.id))


def accept(hosted: HostedMatch, player: Profile) -> Change:
    """Seats an invited player. Changes nothing if they are seated already."""
    number = hosted.seat_of(player.id)
    if number is not None and hosted.seats[number].kind == "player":
        return Change([])
    return lobby.seat_player(hosted, _invitation_of(hosted, player.id), player, None)


def decline(hosted: HostedMatch, player_id: str) -> Change:
    number = _invitation_of(hosted, player_id)
    event = lobby.player_event("invitation_declined", number, hosted.seats[number])
    lobby.vacate(hosted, number)
    return Change([event])


def _invitation_of(hosted: HostedMatch, player_id: str) -> int:
    lobby.need_lobby(hosted)
    number = hosted.seat_of(player_id)
    if number is None or not hosted.seats[number].invited:
        raise Problem("wrong_status", N_("You have no invitation to this match."))
    return number


def _choose_seat(hosted: HostedMatch, reference: str | None) -> int:
    """Picks the first open seat. A reference prefers its own, and then one kept for nobody."""
    free = [number for number in lobby.open_seats(hosted) if not hosted.seats[number].invited]
    if not free:
        raise Problem("match_full", N_("Every seat in this match is taken."))
    for kept_for in (reference, None) if reference else ():
        for number in free:
            if hosted.seats[number].reference == kept_for:
                return number
    return free[0]


def _new_token(hosted: HostedMatch, number: int, user: AppUser | None) -> str:
    if user is None:
        return tokens.new_token(tokens.SEAT)
    salt = hosted.seats[number].token_salt = secrets.token_hex(8)
    return user.seat_token(hosted.id, salt)


def _rejoin(hosted: HostedMatch, number: int, user: AppUser | None) -> Change:
    """Gives a returning joiner their seat again. With no `user` it is a player's, with no token."""
    seat = hosted.seats[number]
    token = user.seat_token(hosted.id, seat.token_salt or "") if user else ""
    if user and tokens.digest(token) != seat.token_hash:
        event: MatchEvent = {"type": "token_replaced", "seat": number}
        return lobby.assign_token(hosted, number, event, _new_token(hosted, number, user))
    waits = seat.kind == "bot" and hosted.live and not hosted.has_resigned(number)
    events = lobby.restore_seat(hosted, number).events if waits else []
    return Change(events, secrets={"seat": number, "seat_token": token})
