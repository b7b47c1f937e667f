"""Taking a seat with a join code."""

import secrets
from typing import NamedTuple

from deathdeck.events import event
from deathdeck_service.language import N_
from deathdeck_service.matches import lobby, tokens
from deathdeck_service.matches.change import Change
from deathdeck_service.matches.hosted import HostedMatch, Role
from deathdeck_service.problems import Problem


class Voucher(NamedTuple):
    """A back end's word for who is joining."""

    reference: str
    app: str
    secret_key: str

    def seat_token(self, match_id: str, salt: str) -> str:
        """Made again at each join, so that a second one signs no device out."""
        return tokens.derived_token(tokens.SEAT, self.secret_key, f"{match_id}.{salt}")


def join(hosted: HostedMatch, name: str | None, voucher: Voucher | None) -> tuple[Change, Role]:
    """A change with no events changed nothing: the joiner has the seat and the token already."""
    if voucher and voucher.app != hosted.app:
        raise Problem("forbidden", "Only the app that made the match can join with a reference.")
    if hosted.abandoned:
        hosted.need_status("waiting")
    for number, seat in enumerate(hosted.seats):
        if voucher and seat.reference == voucher.reference and seat.token_hash:
            change = _come_back(hosted, number, voucher)
            return change, hosted.role_of(seat.token_hash)
    number = _choose_seat(hosted, voucher)
    seat = hosted.seats[number]
    seat.name = seat.name if name is None else name
    if voucher and seat.reference != voucher.reference:
        seat.reference, seat.brought_reference = voucher.reference, True
    told = event("seat_joined", number, name=seat.name)
    return lobby.hand_over(hosted, number, told, _new_token(hosted, number, voucher)), Role(
        seat=number
    )


def _choose_seat(hosted: HostedMatch, voucher: Voucher | None) -> int:
    """With a reference: the seat that is kept for it, or else one that is kept for nobody."""
    free = lobby.open_seats(hosted)
    if not free:
        raise Problem("match_full", N_("Every seat in this match is taken."))
    for kept_for in (voucher.reference, None) if voucher else ():
        for number in free:
            if hosted.seats[number].reference == kept_for:
                return number
    return free[0]


def _new_token(hosted: HostedMatch, number: int, voucher: Voucher | None) -> str:
    if voucher is None:
        return tokens.new_token(tokens.SEAT)
    salt = hosted.seats[number].token_salt = secrets.token_hex(8)
    return voucher.seat_token(hosted.id, salt)


def _come_back(hosted: HostedMatch, number: int, voucher: Voucher) -> Change:
    seat = hosted.seats[number]
    token = voucher.seat_token(hosted.id, seat.token_salt or "")
    if tokens.digest(token) != seat.token_hash:
        told = event("token_replaced", number)
        return lobby.hand_over(hosted, number, told, _new_token(hosted, number, voucher))
    waits = seat.kind == "bot" and hosted.live and not hosted.has_resigned(number)
    events = lobby.restore_seat(hosted, number).events if waits else []
    return Change(events, secrets={"seat": number, "seat_token": token})
