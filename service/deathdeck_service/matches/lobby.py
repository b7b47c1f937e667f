"""The changes that decide who plays: joining, leaving, and the host's powers over seats."""

from deathdeck import Event
from deathdeck.events import event
from deathdeck_service.language import N_
from deathdeck_service.matches import tokens
from deathdeck_service.matches.change import Change
from deathdeck_service.matches.hosted import LIVE, HostedMatch, Role, Seat
from deathdeck_service.problems import Problem

DEFAULT_LEVEL = "medium"
MAX_SEAT_CHANGES = 200


def issue_token(seat: Seat) -> str:
    token = tokens.new_token(tokens.SEAT)
    seat.kind, seat.level, seat.token_hash = "player", None, tokens.digest(token)
    return token


def issue_join_code(hosted: HostedMatch) -> str:
    code = tokens.new_join_code(hosted.id)
    hosted.join_code_hash = tokens.digest(code.lower())
    return code


def open_seats(hosted: HostedMatch) -> list[int]:
    return [number for number, seat in enumerate(hosted.seats) if seat.kind == "open"]


def start_if_full(hosted: HostedMatch) -> list[Event]:
    return hosted.match.deal() if hosted.status == "waiting" and not open_seats(hosted) else []


def _count_seat_change(hosted: HostedMatch) -> None:
    """Each one adds a whole state to the log, so they cannot be endless."""
    if hosted.seat_changes >= MAX_SEAT_CHANGES:
        raise Problem("forbidden", f"Seats can change hands {MAX_SEAT_CHANGES} times in a match.")
    hosted.seat_changes += 1


def _hand_over(hosted: HostedMatch, number: int, told: Event) -> Change:
    _count_seat_change(hosted)
    token = issue_token(hosted.seats[number])
    return Change([told, *start_if_full(hosted)], secrets={"seat": number, "seat_token": token})


def join(hosted: HostedMatch, name: str | None) -> tuple[Change, Role]:
    if hosted.abandoned:
        hosted.need_status("waiting")
    if not open_seats(hosted):
        raise Problem("match_full", N_("Every seat in this match is taken."))
    number = open_seats(hosted)[0]
    seat = hosted.seats[number]
    seat.name = seat.name if name is None else name
    told = event("seat_joined", number, name=seat.name)
    return _hand_over(hosted, number, told), Role(seat=number)


def replace_token(hosted: HostedMatch, number: int) -> Change:
    """Also takes a seat back from the bot that has been playing for its player."""
    if _seat_at(hosted, number).token_hash is None:
        raise Problem("wrong_status", "No player has held that seat.")
    return _hand_over(hosted, number, event("token_replaced", number))


def _seat_at(hosted: HostedMatch, number: int) -> Seat:
    if number >= len(hosted.seats):
        raise Problem("not_found", "This match has no such seat.")
    return hosted.seats[number]


def _seat_a_bot(hosted: HostedMatch, number: int, level: str) -> Event:
    seat = hosted.seats[number]
    seat.kind, seat.level = "bot", level
    return event("bot_seated", number, level=level)


def fill_with_bots(hosted: HostedMatch, level: str) -> Change:
    hosted.need_status("waiting")
    events = [_seat_a_bot(hosted, number, level) for number in open_seats(hosted)]
    return Change(events + start_if_full(hosted))


def hand_to_bot(hosted: HostedMatch, number: int, level: str) -> Change:
    _seat_at(hosted, number)
    hosted.need_status(*LIVE)
    _count_seat_change(hosted)
    return Change([_seat_a_bot(hosted, number, level), *start_if_full(hosted)])


def leave(hosted: HostedMatch, number: int) -> Change:
    hosted.need_status(*LIVE)
    seat = hosted.seats[number]
    left = event("seat_left", number, name=seat.name)
    if hosted.status != "waiting":
        return Change([left, _seat_a_bot(hosted, number, DEFAULT_LEVEL)])
    assert seat.token_hash is not None
    hosted.watcher_hashes = [*hosted.watcher_hashes, seat.token_hash]
    del hosted.watcher_hashes[1:-8]
    hosted.seats[number] = Seat("open", reference=seat.reference)
    return Change([left])
