"""A rematch: started at once by an app or among tokens, and otherwise offered to each player."""

import secrets
from collections.abc import Collection, Mapping

from msgspec.structs import asdict, replace

from deathdeck import Match
from deathdeck.shuffle import SECRET_BYTES
from deathdeck_service.clock import now_ms
from deathdeck_service.language import N_
from deathdeck_service.matches import lifetime, lobby, tokens
from deathdeck_service.matches.change import Change
from deathdeck_service.models.events import RematchStarted
from deathdeck_service.models.match import SLOW_TURN_SECONDS, HostedMatch, Role, Seat
from deathdeck_service.models.players import Profile
from deathdeck_service.problems import Problem
from deathdeck_service.settings import DAY

_FAST_OFFER_SECONDS = 120
"""With a fast clock, a late answer would start a match that the others are no longer at."""


class HasRematch(Problem):
    def __init__(self, rematch_id: str) -> None:
        super().__init__("wrong_status", N_("This match already has a rematch."))
        self.rematch_id = rematch_id


def start(hosted: HostedMatch) -> Change:
    """Starts a match with the same seats, settings and tokens, so clients change only the id."""
    return _begin(hosted, _again(hosted))


def offer(
    hosted: HostedMatch,
    role: Role,
    sender_id: str | None,
    players: Mapping[str, Profile],
    blockers: Collection[str],
) -> Change:
    """Seats the sender as host, and invites the other players. `blockers` hear nothing of it."""
    again = _again(hosted)
    for number, old in enumerate(hosted.seats):
        if player := players.get(old.player_id or ""):
            seat = again.seats[number] = Seat("player" if player.id == sender_id else "open")
            seat.reference = None if old.brought_reference else old.reference
            seat.take_for(player)
            seat.blocks_host = player.id in blockers
        elif old.player_id:
            again.seats[number] = Seat("bot", level=lobby.DEFAULT_LEVEL)
    again.host_id = sender_id
    if not role.host:  # the old host only watches, unless they accept
        again.watcher_hashes = [*hosted.watcher_hashes[:8], hosted.host_hash]
        again.host_hash, again.guest_is_host = tokens.digest(tokens.new_token(tokens.HOST)), True
        for seat in again.seats:
            seat.host_has_token = False
    again.rated = hosted.rated and all(
        seat.player_id or (old.kind == "bot" and not old.held and not hosted.has_resigned(number))
        for number, (seat, old) in enumerate(zip(again.seats, hosted.seats, strict=True))
    )
    is_fast = (hosted.turn_seconds or SLOW_TURN_SECONDS) < SLOW_TURN_SECONDS
    again.lapses_at = again.created_at + 1000 * (_FAST_OFFER_SECONDS if is_fast else DAY)
    hosted.rematch_hidden_from = [n for n, s in enumerate(again.seats) if s.blocks_host] or None
    return _begin(hosted, again)


def _again(hosted: HostedMatch) -> HostedMatch:
    hosted.need_status("finished", "abandoned", or_else=N_("The match is not over yet."))
    if hosted.rematch_id is not None:
        raise HasRematch(hosted.rematch_id)
    if lobby.open_seats(hosted):
        raise Problem("wrong_status", N_("The match has not started yet."))
    old = hosted.match
    return HostedMatch(
        id=tokens.new_id(hosted.id[0]),
        match=Match(old.game, old.seats, old.options, secret=secrets.token_bytes(SECRET_BYTES)),
        seats=[_seat_again(hosted, number) for number in range(old.seats)],
        **lifetime.settings_in(asdict(hosted)),
        host_hash=hosted.host_hash,
        watcher_hashes=hosted.watcher_hashes,
        created_at=now_ms(),
        app=hosted.app,
        host_id=hosted.host_id,
        guest_is_host=hosted.guest_is_host,
        public=hosted.public,
    )


def _seat_again(hosted: HostedMatch, number: int) -> Seat:
    seat = replace(hosted.seats[number], time_outs=0)
    if hosted.has_resigned(number) and seat.held:
        seat.give_to_player()
    elif seat.kind == "player" and not seat.held:  # its player was erased after the end
        seat.give_to_bot(lobby.DEFAULT_LEVEL)
    elif seat.stand_in:
        # Its player has left. Deleting the old match must not leave their name in the new one.
        seat.name = seat.reference = seat.player_id = None
    return seat


def _begin(hosted: HostedMatch, again: HostedMatch) -> Change:
    seated = again.players()
    again.former_players = [player for player in hosted.players() if player not in seated] or None
    hosted.rematch_id = again.id
    event: RematchStarted = {"type": "rematch_started", "seat": None, "rematch_id": again.id}
    if lobby.open_seats(again):
        event["offered"] = True
    return Change([event], rematch=(again, Change(lifetime.first_events(again))))
