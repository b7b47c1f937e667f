"""The changes that begin and end a match: creating, abandoning and voiding."""

import secrets
from collections.abc import Mapping
from typing import Any, TypedDict

from deathdeck import Match, Options, Position
from deathdeck.shuffle import SECRET_BYTES
from deathdeck_service.clock import now_ms
from deathdeck_service.language import N_
from deathdeck_service.matches import lobby, tokens
from deathdeck_service.matches.change import Change, Secrets
from deathdeck_service.models.events import MatchAbandoned, MatchEvent
from deathdeck_service.models.match import LIVE, HostedMatch, MatchSettings, Seat
from deathdeck_service.models.players import Profile, SeatKind
from deathdeck_service.models.seeks import Pairing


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
        **settings_in(wanted),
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
    return hosted, Change(first_events(hosted), secrets=issued)


def first_events(hosted: HostedMatch) -> list[MatchEvent]:
    """Starts a new match if it is full."""
    invited = [lobby.player_event("invited", n, s) for n, s in enumerate(hosted.seats) if s.invited]
    return [{"type": "match_created", "seat": None}, *invited, *lobby.start_if_full(hosted)]


def settings_in(fields: Mapping[str, Any]) -> dict[str, Any]:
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
    return hosted, Change(first_events(hosted))


def abandon(hosted: HostedMatch, *, lapsed: bool = False) -> Change:
    hosted.need_status(*LIVE)
    hosted.abandoned = True
    event: MatchAbandoned = {"type": "match_abandoned", "seat": None}
    if lapsed:
        event["lapsed"] = True
    return Change([event])


def void(hosted: HostedMatch) -> Change:
    hosted.need_status("finished", or_else=N_("The match is not over yet."))
    was_voided, hosted.voided = hosted.voided, True
    hosted.rating_changes = {}
    return Change([] if was_voided else [{"type": "match_voided", "seat": None}])
