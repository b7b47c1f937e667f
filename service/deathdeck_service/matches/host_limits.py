"""What a host may not do to the other players of a match. The app's secret key may do it all."""

from deathdeck_service.clock import now_ms
from deathdeck_service.language import N_
from deathdeck_service.models.match import HostedMatch, Role
from deathdeck_service.problems import Problem

SILENT_SECONDS = 180
"""How long a player must be on turn before a host can replace them."""


def other_players(hosted: HostedMatch, role: Role) -> list[int]:
    """The seats that are protected from this host.

    A host token has its player's limits, and so has one that anybody could get with a publishable
    key. One that the secret key made is the app's own.
    """
    if role.app or not (hosted.host_id or hosted.public):
        return []
    has_guests = hosted.host_id is not None  # among bare tokens, the host keeps every power
    return [
        number
        for number, seat in enumerate(hosted.seats)
        if seat.held
        and (
            seat.player_id != hosted.host_id
            if seat.player_id
            else has_guests and not seat.host_has_token
        )
    ]


def _has_begun(hosted: HostedMatch, role: Role) -> bool:
    return hosted.match.deal_number > 0 and bool(other_players(hosted, role))


def _is_absent(hosted: HostedMatch, number: int) -> bool:
    patience_ms = 1000 * max(SILENT_SECONDS, (hosted.turn_seconds or 0) // 2)
    is_silent = hosted.turn == number and now_ms() - hosted.changed_at >= patience_ms
    return hosted.seats[number].kind == "bot" or hosted.is_away(number) or is_silent


def need_to_replace(hosted: HostedMatch, role: Role, number: int) -> None:
    if not _has_begun(hosted, role):
        return
    if hosted.seats[number].kind == "bot":
        raise Problem("forbidden", N_("A bot cannot be changed once others are playing."))
    if number in other_players(hosted, role) and not _is_absent(hosted, number):
        detail = N_("Only a player who is away, or has been on turn for minutes, can be replaced.")
        raise Problem("forbidden", detail)


def need_to_restore(hosted: HostedMatch, role: Role, number: int) -> None:
    if number in other_players(hosted, role) and hosted.seats[number].left:
        raise Problem("forbidden", N_("That player left, and only they can take the seat back."))


def need_to_abandon(hosted: HostedMatch, role: Role) -> None:
    present = [n for n in other_players(hosted, role) if not _is_absent(hosted, n)]
    is_rated = hosted.rated and not role.app
    if hosted.live and hosted.match.deal_number and (present or is_rated):
        raise Problem("forbidden", N_("This match cannot be ended early. You can resign."))


def need_to_delete(hosted: HostedMatch, role: Role) -> None:
    if _has_begun(hosted, role) or (hosted.rated and hosted.match.deal_number and not role.app):
        detail = "A match that is rated or has other players can be deleted only by its app."
        raise Problem("forbidden", detail)
