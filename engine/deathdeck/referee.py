"""The rules as plain functions of a position, for those who keep their own table."""

from typing import cast

from deathdeck.deal import Deal
from deathdeck.errors import IllegalMove
from deathdeck.game import Game
from deathdeck.games import find_game
from deathdeck.match import Match
from deathdeck.moves import write_move
from deathdeck.options import MAX_DEALS
from deathdeck.shuffle import deal_key, first_dealer, secret_from_seed
from deathdeck.types import Move, Options, Position, Score, SeatView, Verdict
from deathdeck.validation import read_index, read_int, read_list, read_seed

__all__ = ["deal", "legal_moves", "score", "validate", "view"]

MAX_TOTAL = 10_000_000


def deal(
    game: str,
    seed: str | int,
    seats: int | None = None,
    dealer: int | None = None,
    options: Options | None = None,
) -> Position:
    """A fresh position: the first deal of a match with this seed, unless `dealer` is given."""
    rules, secret = find_game(game), secret_from_seed(read_seed(seed))
    seats = rules.check_seats(seats, "/seats")
    given = rules.read_options(options, "/options")
    if dealer is None:
        dealer = first_dealer(secret, seats)
    dealer = read_index(dealer, "/dealer", seats, "seat")
    in_force = rules.options_in_force(given, seats, "/options")
    return rules.deal(in_force, seats, dealer, deal_key(secret, 1)).position(given)


def legal_moves(game: str, position: Position, seat: int | None = None) -> list[Move]:
    state, _, seat = _load_position(find_game(game), position, seat, "")
    return [write_move(move) for move in state.legal_moves(seat)]


def validate(
    game: str, position: Position, move: Move, seat: int | None = None, seed: str | int = ""
) -> Verdict:
    """What a move leads to, or why it is refused. `seed` shuffles the stock under T4 or H3."""
    rules = find_game(game)
    state, given, seat = _load_position(rules, position, seat, read_seed(seed))
    try:
        events = rules.play(state, seat, move)
    except IllegalMove as error:
        return {"legal": False, "reason": error.reason, "rule": error.rule, "detail": error.detail}
    if result := state.result():
        events.append({"type": "deal_ended", "seat": result["seat"], "result": result})
    after = state.position(given)
    return {"legal": True, "position": after, "events": events, "result": state.result()}


def score(
    game: str,
    cards: object,
    options: Options | None = None,
    totals: list[int] | None = None,
    deal: int | None = None,
) -> Score:
    """Score each seat's hand, or in Life after Death each seat's tricks.

    With the `totals` so far, or the number of this `deal`, it also says how the match stands.
    """
    rules = find_game(game)
    given = rules.read_options(options, "/options")
    scored = cast(Score, rules.score(cards, given))
    if totals is None and deal is None:
        return scored
    seats = len(scored["changes"])
    in_force = rules.options_in_force(given, seats, "/options")
    number = 1 if deal is None else read_int(deal, "/deal", 1, MAX_DEALS)
    listed = [rules.starting_total] * seats if totals is None else totals
    before = read_list(listed, "/totals", seats, seats)
    after = [
        read_int(total, f"/totals/{seat}", -MAX_TOTAL, MAX_TOTAL) + change
        for seat, (total, change) in enumerate(zip(before, scored["changes"], strict=True))
    ]
    finished = rules.ends_match(after, number, in_force)
    winners = rules.winners(after) if finished else []
    return {**scored, "totals": after, "finished": finished, "winners": winners}


def view(game: str, position: Position) -> SeatView:
    """What the seat on turn sees of a position: the view to give a bot."""
    match = Match(game, position=position, seed="")
    match.deal()
    assert match.turn is not None
    return match.view(match.turn)


def _load_position(
    rules: Game, position: Position, seat: int | None, seed: str
) -> tuple[Deal, Options, int]:
    clean, in_force = rules.read_position(position)
    state = rules.load(in_force, clean, deal_key(secret_from_seed(seed), 1))
    mover = state.turn if seat is None else read_index(seat, "/seat", state.seats, "seat")
    return state, clean["options"], mover
