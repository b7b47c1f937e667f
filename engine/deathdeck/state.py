"""One deal for search and training: a thin wrapper of the state that the rules and `hard` use."""

from collections.abc import Mapping
from functools import lru_cache
from random import Random
from typing import SupportsIndex

from deathdeck.bots.levels import strategy_for
from deathdeck.deal import Deal
from deathdeck.errors import InvalidInput
from deathdeck.game import Game
from deathdeck.games import find_game
from deathdeck.moves import CODES, code_of, write_move
from deathdeck.refusals import refusal
from deathdeck.shuffle import deal_key, first_dealer, secret_from_seed
from deathdeck.types import Event, Move, Options, Position, SeatView
from deathdeck.validation import read_index, read_seed


class _Setup:
    """What all deals of a game with the same seats and options share."""

    def __init__(self, game: Game, seats: int, options: Options) -> None:
        self.game = game
        self.seats = seats
        self.options = options
        self.moves: list[int] = game.actions(options)
        self.actions = _actions_of(tuple(self.moves))

    def __reduce__(self) -> tuple[object, ...]:
        return _setup, (self.game.id, self.seats, self.options)


@lru_cache(maxsize=16)
def _actions_of(moves: tuple[int, ...]) -> list[int]:
    actions = [-1] * CODES
    for action, move in enumerate(moves):
        actions[move] = action
    return actions


_SETUPS: dict[str, _Setup] = {}
_MAX_SETUPS = 64


def _setup(game: object, seats: object, options: object) -> _Setup:
    """Return a cached setup, since validating the options costs as much as a short deal."""
    key = repr((game, seats, options))
    if key not in _SETUPS:
        rules = find_game(game)
        count, given = rules.check_seats(seats, "/seats"), rules.read_options(options, "/options")
        if len(_SETUPS) >= _MAX_SETUPS:
            _SETUPS.clear()
        _SETUPS[key] = _Setup(rules, count, rules.options_in_force(given, count, "/options"))
    return _SETUPS[key]


class State:
    """Make one with `new` or `sample`. Moves are whole numbers, and only the seat on turn moves."""

    def __init__(self, setup: _Setup, deal: Deal) -> None:
        self._setup = setup
        self._deal = deal
        self._legal = deal.legal_moves(deal.turn)

    def __reduce__(self) -> tuple[object, ...]:
        return State, (self._setup, self._deal)

    def __copy__(self) -> "State":
        return self.clone()

    @staticmethod
    def new(
        game: str,
        seats: SupportsIndex | None,
        seed: str | SupportsIndex,
        options: Options | None = None,
    ) -> "State":
        """The first deal of a match with this seed."""
        setup, secret = _setup(game, seats, options), secret_from_seed(read_seed(seed))
        dealer, key = first_dealer(secret, setup.seats), deal_key(secret, 1)
        return State(setup, setup.game.deal(setup.options, setup.seats, dealer, key))

    @staticmethod
    def sample(view: SeatView, events: list[Event], random: Random) -> "State":
        """A deal that agrees with a seat's view, and with the events that it saw in this deal."""
        # Read as a `SeatView`, a spectator's `None` would be a TypeError in compiled code.
        unchecked: Mapping[str, object] = view
        if not unchecked.get("you") or view["status"] != "playing":
            raise InvalidInput("/view", "Must be a seat's view while a deal is being played.")
        setup = _setup(view["game"], len(view["seats"]), view["options"])
        return State(setup, strategy_for(view).sample(view, events, random))

    @property
    def seats(self) -> int:
        return self._setup.seats

    @property
    def action_count(self) -> int:
        return len(self._setup.moves)

    @property
    def turn(self) -> int | None:
        """The seat on turn, or `None` once the deal is over."""
        return self._deal.turn if self._legal else None

    def legal_actions(self) -> list[int]:
        """The legal actions of the seat on turn, in ascending order."""
        actions = self._setup.actions
        return [actions[move] for move in self._legal]

    def apply(self, action: SupportsIndex) -> None:
        """Make a move, or raise `IllegalMove` and change nothing."""
        deal, move = self._deal, self._move_of(action)
        for legal in self._legal:
            if legal == move:
                deal.apply(deal.turn, move)
                self._legal = deal.legal_moves(deal.turn)
                return
        if deal.ending:
            raise refusal("deal_over")
        self._setup.game.check(deal, deal.turn, write_move(move))

    def clone(self) -> "State":
        return State(self._setup, self._deal.copy())

    def returns(self) -> list[float]:
        """Each seat's share of the win: all 0 until the deal is over."""
        if self._legal:
            return [0.0] * self.seats
        points = self._deal.points()
        best = min(points) if self._setup.game.lowest_wins else max(points)
        share = 1.0 / points.count(best)
        return [share if scored == best else 0.0 for scored in points]

    def move(self, action: SupportsIndex) -> Move:
        return write_move(self._move_of(action))

    def action(self, move: Move) -> int:
        code = code_of(move)
        if code < 0 or self._setup.actions[code] < 0:
            raise InvalidInput("/move", "This game has no such move.")
        return self._setup.actions[code]

    def observation(self, seat: SupportsIndex) -> list[int]:
        """What the seat sees now, as the numbers that its environment gives."""
        number = read_index(seat, "/seat", self.seats, "seat")
        return self._setup.game.observe(self._deal, number)

    def position(self) -> Position:
        """The position, with every card shown."""
        return self._deal.position(self._setup.game.read_options(self._setup.options, ""))

    def _move_of(self, action: object) -> int:
        moves = self._setup.moves
        if type(action) is int and 0 <= action < len(moves):
            return moves[action]
        return moves[read_index(action, "/action", len(moves), "action")]
