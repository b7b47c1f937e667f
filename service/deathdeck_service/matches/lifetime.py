"""The changes that begin and end a match: creating, abandoning and a rematch."""

import dataclasses
import secrets
from typing import TypedDict

from deathdeck import Match, Options, Position
from deathdeck.events import event
from deathdeck.shuffle import SECRET_BYTES
from deathdeck_service.clock import now_ms
from deathdeck_service.language import N_
from deathdeck_service.matches import lobby, tokens
from deathdeck_service.matches.change import Change, Secrets
from deathdeck_service.matches.hosted import LIVE, HostedMatch, MatchSettings, Seat
from deathdeck_service.problems import Problem
from deathdeck_service.store.values import SeatKind


class NewSeat(TypedDict):
    kind: SeatKind
    name: str | None
    level: str | None
    reference: str | None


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


def create(wanted: NewMatch, app: str | None, bucket: str | None) -> tuple[HostedMatch, Change]:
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
        id=tokens.new_match_id(bucket),
        match=match,
        seats=[Seat(s["kind"], s["name"], s["level"], s["reference"]) for s in wanted["seats"]],
        settings=MatchSettings(
            reference=wanted["reference"],
            webhook_url=wanted["webhook_url"],
            auto_deal=wanted["auto_deal"],
            hints=wanted["hints"],
            turn_seconds=wanted["turn_seconds"],
            bot_pause_seconds=wanted["bot_pause_seconds"],
            away_after=wanted["away_after"],
            webhook_events=wanted["webhook_events"],
        ),
        host_hash=tokens.digest(host_token),
        watcher_hashes=[tokens.digest(watch_token)],
        created_at=now_ms(),
        app=app,
        practice=seed is not None or position is not None,
        from_position=position is not None,
    )
    told_once: Secrets = {
        "seat_tokens": [
            {"seat": number, "token": _issue_token(seat)}
            for number, seat in enumerate(hosted.seats)
            if seat.kind == "player"
        ],
        "host_token": host_token,
        "watch_token": watch_token,
        "join_code": lobby.issue_join_code(hosted) if lobby.open_seats(hosted) else None,
    }
    return hosted, Change([event("match_created"), *lobby.start_if_full(hosted)], secrets=told_once)


def _issue_token(seat: Seat) -> str:
    token = tokens.new_token(tokens.SEAT)
    seat.token_hash = tokens.digest(token)
    return token


def abandon(hosted: HostedMatch) -> Change:
    hosted.need_status(*LIVE)
    hosted.abandoned = True
    return Change([event("match_abandoned")])


def rematch(hosted: HostedMatch) -> Change:
    """The same seats, settings and tokens with new cards, so a seat follows by changing the id."""
    hosted.need_status("finished", "abandoned", or_else=N_("The match is not over yet."))
    if hosted.rematch_id is not None:
        raise Problem("wrong_status", N_("This match already has a rematch."))
    if lobby.open_seats(hosted):
        raise Problem("wrong_status", N_("The match has not started yet."))
    old = hosted.match
    again = HostedMatch(
        id=tokens.new_match_id(hosted.id[0]),
        match=Match(old.game, old.seats, old.options, secret=secrets.token_bytes(SECRET_BYTES)),
        seats=[_seat_again(hosted, number) for number in range(old.seats)],
        settings=hosted.settings,
        host_hash=hosted.host_hash,
        watcher_hashes=hosted.watcher_hashes,
        created_at=now_ms(),
        app=hosted.app,
    )
    hosted.rematch_id = again.id
    start = Change([event("match_created"), *again.match.deal()])
    return Change([event("rematch_started", rematch_id=again.id)], rematch=(again, start))


def _seat_again(hosted: HostedMatch, number: int) -> Seat:
    seat = dataclasses.replace(hosted.seats[number], time_outs=0)
    if hosted.has_resigned(number):
        seat.give_to_player()
    elif seat.kind == "bot" and seat.token_hash:
        # Its player has left. Deleting the old match must not leave their name in the new one.
        seat.name = seat.reference = None
    return seat
