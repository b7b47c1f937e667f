"""The rules as plain functions of a position, for those who keep their own table."""

from deathdeck.deal import Deal
from deathdeck.errors import IllegalMove
from deathdeck.games import Game, find_game
from deathdeck.match import Match
from deathdeck.moves import write_move
from deathdeck.reading import Json, read_index
from deathdeck.shuffle import deal_key, first_dealer, secret_from_seed

__all__ = ["deal", "legal_moves", "score", "validate", "view"]


def deal(
    game: str,
    seed: str,
    seats: int | None = None,
    dealer: int | None = None,
    options: Json | None = None,
) -> Json:
    """A fresh position: the first deal of a match with this seed, unless `dealer` is given."""
    rules, secret = find_game(game), secret_from_seed(seed)
    seats = rules.check_seats(rules.min_seats if seats is None else seats, "/seats")
    given = rules.read_options(options, "/options")
    if dealer is None:
        dealer = first_dealer(secret, seats)
    dealer = read_index(dealer, "/dealer", seats, "seat")
    complete = rules.with_defaults(given, seats, "/options")
    return rules.deal(complete, seats, dealer, deal_key(secret, 1)).position(given)


def legal_moves(game: str, position: Json, seat: int | None = None) -> list[Json]:
    state, _, seat = _open(find_game(game), position, seat, "")
    return [write_move(move) for move in state.legal_moves(seat)]


def validate(
    game: str, position: Json, move: Json, seat: int | None = None, seed: str = ""
) -> Json:
    """What a move leads to, or why it is refused. `seed` shuffles the stock if T4 needs it."""
    rules = find_game(game)
    state, given, seat = _open(rules, position, seat, seed)
    try:
        events = rules.play(state, seat, move)
    except IllegalMove as no:
        return {"legal": False, "reason": no.reason, "rule": no.rule, "detail": no.detail}
    result = state.result()
    if result is not None:
        events.append({"type": "deal_ended", "seat": result["seat"], "result": result})
    return {"legal": True, "position": state.position(given), "events": events, "result": result}


def score(game: str, cards: object, options: Json | None = None) -> Json:
    """Score each seat's hand, or in Life after Death each seat's tricks."""
    rules = find_game(game)
    return rules.score(cards, rules.read_options(options, "/options"))


def view(game: str, position: Json) -> Json:
    """What the seat on turn sees of a position: the view to give a bot."""
    match = Match(game, position=position, seed="")
    match.deal()
    return match.view(match.turn)


def _open(rules: Game, position: Json, seat: int | None, seed: str) -> tuple[Deal, Json, int]:
    clean = rules.read_position(position)
    options = rules.with_defaults(clean["options"], len(clean["hands"]), "/position/options")
    state = rules.load(options, clean, deal_key(secret_from_seed(seed), 1))
    mover = state.turn if seat is None else read_index(seat, "/seat", state.seats, "seat")
    return state, clean["options"], mover
