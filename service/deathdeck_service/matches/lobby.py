"""The changes that decide who plays: creating, joining, leaving, and the host's powers."""

import dataclasses
import secrets

from deathdeck import Match
from deathdeck.reading import Json, require
from deathdeck.shuffle import SECRET_BYTES
from deathdeck_service.clock import now_ms
from deathdeck_service.language import N_
from deathdeck_service.matches import tokens
from deathdeck_service.matches.hosted import LIVE, HostedMatch, Role, Seat
from deathdeck_service.matches.play import Change, event
from deathdeck_service.problems import Problem

DEFAULT_LEVEL = "medium"
MAX_SEAT_CHANGES = 200
_SETTINGS = ("reference", "webhook_url", "auto_deal", "hints", "turn_seconds", "bot_pause_seconds")


def create(order: Json, app: str | None, bucket: str | None) -> tuple[HostedMatch, Change]:
    seed, position = order.get("seed"), order.get("position")
    match = Match(
        order["game"],
        len(order["seats"]),
        order.get("options"),
        seed=seed,
        secret=secrets.token_bytes(SECRET_BYTES) if seed is None else None,
        position=position,
    )
    host_token, watch_token = tokens.new_token(tokens.HOST), tokens.new_token(tokens.WATCH)
    hosted = HostedMatch(
        id=tokens.new_match_id(bucket),
        match=match,
        seats=[_seat(wanted, f"/seats/{n}") for n, wanted in enumerate(order["seats"])],
        host_hash=tokens.digest(host_token),
        watcher_hashes=[tokens.digest(watch_token)],
        created_at=now_ms(),
        app=app,
        practice=seed is not None or position is not None,
        from_position=position is not None,
        **{name: order[name] for name in _SETTINGS if order.get(name) is not None},
    )
    join_code = None
    if _open_seats(hosted):
        join_code = tokens.new_join_code(hosted.id)
        hosted.join_code_hash = tokens.digest(join_code.lower())
    secret = {
        "seat_tokens": [
            {"seat": number, "token": _issue_token(seat)}
            for number, seat in enumerate(hosted.seats)
            if seat.kind == "player"
        ],
        "host_token": host_token,
        "watch_token": watch_token,
        "join_code": join_code,
    }
    events = [event("match_created"), *_start_if_full(hosted)]
    return hosted, Change(events, answer=lambda view: {"match": view, **secret})


def _seat(wanted: Json, pointer: str) -> Seat:
    kind, level = wanted["kind"], wanted.get("level")
    require(level is None or kind == "bot", f"{pointer}/level", "Only a bot has a level.")
    level = (level or DEFAULT_LEVEL) if kind == "bot" else None
    return Seat(kind, wanted.get("name"), level, wanted.get("reference"))


def _issue_token(seat: Seat) -> str:
    token = tokens.new_token(tokens.SEAT)
    seat.kind, seat.level, seat.token_hash = "player", None, tokens.digest(token)
    return token


def _open_seats(hosted: HostedMatch) -> list[int]:
    return [number for number, seat in enumerate(hosted.seats) if seat.kind == "open"]


def _start_if_full(hosted: HostedMatch) -> list[Json]:
    return hosted.match.deal() if hosted.status == "waiting" and not _open_seats(hosted) else []


def _count_seat_change(hosted: HostedMatch) -> None:
    """Each one adds a whole state to the log, so they cannot be endless."""
    if hosted.seat_changes >= MAX_SEAT_CHANGES:
        raise Problem("forbidden", f"Seats can change hands {MAX_SEAT_CHANGES} times in a match.")
    hosted.seat_changes += 1


def _hand_over(hosted: HostedMatch, number: int, told: Json) -> Change:
    _count_seat_change(hosted)
    token = _issue_token(hosted.seats[number])
    return Change(
        [told, *_start_if_full(hosted)],
        answer=lambda view: {"match": view, "seat": number, "seat_token": token},
    )


def join(hosted: HostedMatch, name: str | None) -> tuple[Change, Role]:
    if hosted.abandoned:
        hosted.need_status("waiting")
    if not _open_seats(hosted):
        raise Problem("match_full", N_("Every seat in this match is taken."))
    number = _open_seats(hosted)[0]
    seat = hosted.seats[number]
    seat.name = seat.name if name is None else name
    told = event("seat_joined", number, name=seat.name)
    return _hand_over(hosted, number, told), Role(seat=number)


def replace_token(hosted: HostedMatch, role: Role, number: int) -> Change:
    """Also takes a seat back from the bot that has been playing for its player."""
    role.need_host()
    if _seat_at(hosted, number).token_hash is None:
        raise Problem("wrong_status", "No player has held that seat.")
    return _hand_over(hosted, number, event("token_replaced", number))


def _seat_at(hosted: HostedMatch, number: int) -> Seat:
    if number >= len(hosted.seats):
        raise Problem("not_found", "This match has no such seat.")
    return hosted.seats[number]


def _seat_a_bot(hosted: HostedMatch, number: int, level: str | None) -> Json:
    seat = hosted.seats[number]
    seat.kind, seat.level = "bot", level or DEFAULT_LEVEL
    return event("bot_seated", number, level=seat.level)


def fill_with_bots(hosted: HostedMatch, role: Role, level: str | None) -> Change:
    role.need_host()
    hosted.need_status("waiting")
    events = [_seat_a_bot(hosted, number, level) for number in _open_seats(hosted)]
    return Change(events + _start_if_full(hosted))


def hand_to_bot(hosted: HostedMatch, role: Role, number: int, level: str | None) -> Change:
    role.need_host()
    _seat_at(hosted, number)
    hosted.need_status(*LIVE)
    _count_seat_change(hosted)
    return Change([_seat_a_bot(hosted, number, level), *_start_if_full(hosted)])


def leave(hosted: HostedMatch, role: Role) -> Change:
    number = role.need_seat()
    hosted.need_status(*LIVE)
    seat = hosted.seats[number]
    left = event("seat_left", number, name=seat.name)
    if hosted.status != "waiting":
        return Change([left, _seat_a_bot(hosted, number, None)])
    assert seat.token_hash is not None
    hosted.watcher_hashes = [*hosted.watcher_hashes, seat.token_hash]
    del hosted.watcher_hashes[1:-8]
    hosted.seats[number] = Seat("open", reference=seat.reference)
    return Change([left])


def abandon(hosted: HostedMatch, role: Role) -> Change:
    role.need_host()
    hosted.need_status(*LIVE)
    hosted.abandoned = True
    return Change([event("match_abandoned")])


def rematch(hosted: HostedMatch, role: Role) -> Change:
    """The same seats, settings and tokens with new cards, so a seat follows by changing the id."""
    role.need_host()
    hosted.need_status("finished", "abandoned")
    if hosted.rematch_id is not None:
        raise Problem("wrong_status", N_("This match already has a rematch."))
    if _open_seats(hosted):
        raise Problem("wrong_status", N_("The match has not started yet."))
    old = hosted.match
    again = HostedMatch(
        id=tokens.new_match_id(hosted.id[0]),
        match=Match(old.game, old.seats, old.options, secret=secrets.token_bytes(SECRET_BYTES)),
        seats=[dataclasses.replace(seat) for seat in hosted.seats],
        host_hash=hosted.host_hash,
        watcher_hashes=hosted.watcher_hashes,
        created_at=now_ms(),
        app=hosted.app,
        **{name: getattr(hosted, name) for name in _SETTINGS},
    )
    hosted.rematch_id = again.id
    start = Change([event("match_created"), *again.match.deal()])
    return Change([event("rematch_started", rematch_id=again.id)], rematch=(again, start))
