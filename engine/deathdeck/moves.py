"""Moves, as one int inside the engine and as a dict outside it.

Bits 0-5 hold the card, 6-8 the pile, 9-11 the choice (a suit or a reversal), and the rest the type.
"""

from typing import Final, NamedTuple, cast, get_args

from deathdeck.cards import CARDS, NAMES, SUITS, read_card, read_suit
from deathdeck.types import Move, MoveType
from deathdeck.validation import read_choice, read_flag, read_int, read_object

TYPES: Final[tuple[MoveType, ...]] = get_args(MoveType)

NO_CARD: Final = 63
NO_PILE: Final = 7
REVERSE: Final = 5
"""A choice is 0 for none, 1 to 4 for a named suit, or this."""
MAX_PILE_NUMBER: Final = 2**31 - 1


_PILE_SHIFT: Final = 6
_CHOICE_SHIFT: Final = 9
_TYPE_SHIFT: Final = 12


def encode(kind: MoveType, card: int = NO_CARD, pile: int = NO_PILE, choice: int = 0) -> int:
    return TYPES.index(kind) << _TYPE_SHIFT | choice << _CHOICE_SHIFT | pile << _PILE_SHIFT | card


def move_card(move: int) -> int:
    return move & 0b111111


def move_pile(move: int) -> int:
    return move >> _PILE_SHIFT & 0b111


def move_choice(move: int) -> int:
    return move >> _CHOICE_SHIFT & 0b111


def move_type(move: int) -> MoveType:
    return TYPES[move >> _TYPE_SHIFT]


FIRST_NON_PLAY: Final = 1 << _TYPE_SHIFT
"""A move below this plays a card."""
DRAW: Final = encode("draw")
KNOCK: Final = encode("knock")
PASS: Final = encode("pass")
LAY_DOWN: Final = encode("lay_down")


CODES: Final = len(TYPES) << _TYPE_SHIFT
"""Every move's int is below this."""
_WRITTEN: Final[list[Move | None]] = [None] * CODES
_CARDS: Final[dict[str, int]] = CARDS
_TYPES: Final[dict[str, int]] = {kind: encode(kind, 0, 0) for kind in TYPES}
_NO_PILE_BITS: Final = NO_PILE << _PILE_SHIFT


def write_moves(moves: list[int]) -> list[Move]:
    return [write_move(move) for move in moves]


def write_move(move: int) -> Move:
    written = _WRITTEN[move]
    if written is None:
        written = _WRITTEN[move] = _write(move)
    return written.copy()


def _write(move: int) -> Move:
    card, pile, choice = move_card(move), move_pile(move), move_choice(move)
    written: dict[str, object] = {"type": move_type(move)}
    if card != NO_CARD:
        written["card"] = NAMES[card]
    if pile != NO_PILE:
        written["pile"] = pile
    if choice == REVERSE:
        written["reverse"] = True
    elif choice:
        written["suit"] = SUITS[choice - 1]
    return cast(Move, written)


class Attempt(NamedTuple):
    """A parsed move. It is well formed, but may not be legal in any game."""

    type: MoveType
    card: int | None
    pile: int | None
    suit: int | None
    reverse: bool

    def code(self) -> int:
        """The move's int, or -1 if no game has such a move."""
        if self.pile is not None and not 0 <= self.pile < NO_PILE:
            return -1
        if self.reverse and self.suit is not None:
            return -1
        return encode(
            self.type,
            NO_CARD if self.card is None else self.card,
            NO_PILE if self.pile is None else self.pile,
            REVERSE if self.reverse else 0 if self.suit is None else self.suit + 1,
        )


def read_move(value: object, pointer: str = "/move") -> Attempt:
    move = read_object(value, pointer, ("type",), ("card", "pile", "suit", "reverse"))
    card, pile, suit = move.get("card"), move.get("pile"), move.get("suit")
    reverse, most = move.get("reverse"), MAX_PILE_NUMBER
    return Attempt(
        read_choice(move["type"], f"{pointer}/type", TYPES),
        None if card is None else read_card(card, f"{pointer}/card"),
        None if pile is None else read_int(pile, f"{pointer}/pile", -most, most),
        None if suit is None else read_suit(suit, f"{pointer}/suit"),
        reverse is not None and read_flag(reverse, f"{pointer}/reverse"),
    )


def code_of(value: object) -> int:
    """As `read_move(value).code()`, but quick for the commonest moves in standard notation."""
    if isinstance(value, dict):
        kind, card, pile = value.get("type"), value.get("card"), value.get("pile")
        if isinstance(kind, str) and kind in _TYPES:
            if len(value) == 1:
                return _TYPES[kind] | _NO_PILE_BITS | NO_CARD
            if isinstance(card, str) and card in _CARDS:
                if len(value) == 2:
                    return _TYPES[kind] | _NO_PILE_BITS | _CARDS[card]
                if len(value) == 3 and type(pile) is int and 0 <= pile < NO_PILE:
                    return _TYPES[kind] | pile << _PILE_SHIFT | _CARDS[card]
    return read_move(value).code()
