"""The changes that begin and end a match: creating, abandoning and a rematch."""

import secrets
from collections.abc import Mapping
from typing import Any, TypedDict

from msgspec.structs import asdict, replace

from deathdeck import Match, Options, Position
from deathdeck.shuffle import SECRET_BYTES
from deathdeck_service.clock import now_ms
from deathdeck_service.language import N_
from deathdeck_service.matches import lobby, tokens
from deathdeck_service.matches.change import Change, Secrets
from deathdeck_service.models.events import MatchEvent
from deathdeck_service.models.match import LIVE, HostedMatch, MatchSettings, Seat
from deathdeck_service.models.players import Profile, SeatKind
from deathdeck_service.models.seeks import Pairing
from deathdeck_service.problems import Problem


class NewSeat(TypedDict):
    kind: SeatKind
    name: str | None
    level: str | None
    reference: str | None
    player_id: str | None


class NewMatch(TypedDict):
    game: str
    seats: list[NewSeat]
    options: Options | None
    seed: str | None
    position: Position | None
    auto_deal: bool
    turn_seconds: int | None
    bot_pause_seconds: float
    hints: bool
    reference: str | None
    webhook_url: str | None
    away_after: int | None
    webhook_events: list[str] | None


def create(
    wanted: NewMatch,
    app: str | None,
    bucket: str | None,
    players: Mapping[str, Profile] | None = None,
    host_id: str | None = None,
    *,
    public: bool = False,
) -> tuple[HostedMatch, Change]:
    """Builds a new match. `players` has the profile of each player that a seat names."""
    seed, position = wanted["seed"], wanted["position"]
    match = Match(
        wanted["game"],
        len(wanted["seats"]),
        wanted["options"],
        seed=seed,
        secret=secrets.token_bytes(SECRET_BYTES) if seed is None else None,
        position=position,
    )
    host_token, watch_token = tokens.new_token(tokens.HOST), tokens.new_token(tokens.WATCH)
    hosted = HostedMatch(
        id=tokens.new_id(bucket),
        match=match,
        seats=[_new_seat(seat, players or {}) for seat in wanted["seats"]],
        **_settings_in(wanted),
        host_hash=tokens.digest(host_token),
        watcher_hashes=[tokens.digest(watch_token)],
        created_at=now_ms(),
        app=app,
        practice=seed is not None or position is not None,
        from_position=position is not None,
        host_id=host_id,
        public=public,
    )
    issued: Secrets = {
        "seat_tokens": [
            {"seat": number, "token": _issue_token(seat)}
            for number, seat in enumerate(hosted.seats)
            if seat.kind == "player" and not seat.player_id
        ],
        "host_token": host_token,
        "watch_token": watch_token,
        "join_code": lobby.issue_join_code(hosted) if lobby.open_seats(hosted) else None,
    }
    invited = [lobby.player_event("invited", n, s) for n, s in enumerate(hosted.seats) if s.invited]
    events: list[MatchEvent] = [
        {"type": "match_created", "seat": None},
        *invited,
        *lobby.start_if_full(hosted),
    ]
    return hosted, Change(events, secrets=issued)


def _settings_in(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: fields[name] for name in MatchSettings.__struct_fields__}


def _new_seat(wanted: NewSeat, players: Mapping[str, Profile]) -> Seat:
    seat = Seat(wanted["kind"], wanted["name"], wanted["level"], wanted["reference"])
    if wanted["player_id"]:
        seat.take_for(players[wanted["player_id"]], seat.name if seat.kind == "player" else None)
    return seat


def _issue_token(seat: Seat) -> str:
    token = tokens.new_token(tokens.SEAT)
    seat.token_hash, seat.host_has_token = tokens.digest(token), True
    return token


def create_paired(pairing: Pairing, players: Mapping[str, Profile]) -> tuple[HostedMatch, Change]:
    """Builds a quick-play match. `players` lacks anyone who was erased since the pairing."""
    terms, level = pairing.terms, pairing.bot_level
    seats = [Seat("player", player_id=p) if p else Seat("bot", level=level) for p in pairing.seats]
    for seat in seats:
        if seat.player_id and seat.player_id in players:
            seat.take_for(players[seat.player_id])
    secret = secrets.token_bytes(SECRET_BYTES)
    hosted = HostedMatch(
        id=pairing.match_id,
        match=Match(terms.game, terms.seats, terms.options, secret=secret),
        seats=seats,
        hints=False,
        turn_seconds=terms.turn_seconds,
        away_after=2,
        host_hash=tokens.digest(tokens.new_token(tokens.HOST)),  # of a token that nobody has
        watcher_hashes=[],
        created_at=now_ms(),
        app=pairing.app,
        rated=terms.rated,
    )
    return hosted, Change([{"type": "match_created", "seat": None}, *hosted.match.deal()])


def abandon(hosted: HostedMatch) -> Change:
    hosted.need_status(*LIVE)
    hosted.abandoned = True
    return Change([{"type": "match_abandoned", "seat": None}])


def void(hosted: HostedMatch) -> Change:
    hosted.need_status("finished", or_else=N_("The match is not over yet."))
    was_voided, hosted.voided = hosted.voided, True
    hosted.rating_changes = {}
    return Change([] if was_voided else [{"type": "match_voided", "seat": None}])


def rematch(hosted: HostedMatch) -> Change:
    """Starts a match with the same seats, settings and tokens, so clients change only the id."""
    hosted.need_status("finished", "abandoned", or_else=N_("The match is not over yet."))
    if hosted.rematch_id is not None:
        raise Problem("wrong_status", N_("This match already has a rematch."))
    if lobby.open_seats(hosted):
        raise Problem("wrong_status", N_("The match has not started yet."))
    old = hosted.match
    again = HostedMatch(
        id=tokens.new_id(hosted.id[0]),
        match=Match(old.game, old.seats, old.options, secret=secrets.token_bytes(SECRET_BYTES)),
        seats=[_seat_again(hosted, number) for number in range(old.seats)],
        **_settings_in(asdict(hosted)),
        host_hash=hosted.host_hash,
        watcher_hashes=hosted.watcher_hashes,
        created_at=now_ms(),
        app=hosted.app,
        host_id=hosted.host_id,
        public=hosted.public,
    )
    seated = again.players()
    again.former_players = [player for player in hosted.players() if player not in seated] or None
    hosted.rematch_id = again.id
    start = Change([{"type": "match_created", "seat": None}, *again.match.deal()])
    return Change(
        [{"type": "rematch_started", "seat": None, "rematch_id": again.id}], rematch=(again, start)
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
