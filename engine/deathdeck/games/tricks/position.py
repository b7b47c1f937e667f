"""Reads a position from outside, and refuses one that contradicts itself or cannot go on."""

from collections.abc import Mapping
from itertools import pairwise

from deathdeck.cards import Pack
from deathdeck.games.tricks.score import PACK, SEATS
from deathdeck.phrases import phrase
from deathdeck.types import PlayedCard, Position, TricksTable
from deathdeck.validation import read_index, read_list, read_object, require


def read_tricks(position: Mapping[str, object], pointer: str) -> Position:
    """The position's hands, stock and table, in standard notation."""
    pack = Pack(PACK)
    hands = pack.take_hands(position["hands"], f"{pointer}/hands")
    stock = pack.take(position["stock"], f"{pointer}/stock")
    at = f"{pointer}/table"
    table = read_object(position["table"], at, ("kind", "turn", "discards", "trick", "won"))
    turn = read_index(table["turn"], f"{at}/turn", SEATS, "seat")
    discards = _read_plays(table["discards"], f"{at}/discards", pack, SEATS)
    trick = _read_plays(table["trick"], f"{at}/trick", pack, SEATS - 1)
    won = read_won(table["won"], f"{at}/won", pack)

    require(hands[turn], f"{at}/turn", "The seat on turn has no card, so it has no move.")
    if len(discards) < SEATS:
        require(not trick and not any(won), f"{at}/discards", "Tricks come after four discards.")
        _check_discards([play["seat"] for play in discards], turn, hands, at)
    else:
        _check_trick([play["seat"] for play in trick], turn, hands, at)
    clean: TricksTable = {
        "kind": "tricks",
        "turn": turn,
        "discards": discards,
        "trick": trick,
        "won": won,
    }
    return {"hands": hands, "stock": stock, "table": clean}


def read_won(value: object, at: str, pack: Pack) -> list[list[list[str]]]:
    return [
        [
            pack.take(trick, f"{at}/{seat}/{n}", 1, SEATS)
            for n, trick in enumerate(read_list(tricks, f"{at}/{seat}"))
        ]
        for seat, tricks in enumerate(read_list(value, at, SEATS, SEATS))
    ]


def check_sizes(won: list[list[list[str]]], at: str) -> None:
    """Refuse more than a deal's nine tricks of four cards and one of two (L6)."""
    left = {4: 9, 2: 1}
    for seat, tricks in enumerate(won):
        for n, trick in enumerate(tricks):
            place, size = f"{at}/{seat}/{n}", len(trick)
            require(size in left, place, phrase("A trick has four cards, and the last one two."))
            left[size] -= 1
            detail = phrase("A deal has nine tricks of four cards, and one trick of two cards.")
            require(left[size] >= 0, place, detail)


def _read_plays(value: object, at: str, pack: Pack, most: int) -> list[PlayedCard]:
    plays: list[PlayedCard] = []
    for n, listed in enumerate(read_list(value, at, 0, most)):
        play = read_object(listed, f"{at}/{n}", ("seat", "card"))
        seat = read_index(play["seat"], f"{at}/{n}/seat", SEATS, "seat")
        require(all(p["seat"] != seat for p in plays), f"{at}/{n}/seat", "A seat is listed twice.")
        plays.append({"seat": seat, "card": pack.take_one(play["card"], f"{at}/{n}/card")})
    return plays


def _check_discards(done: list[int], turn: int, hands: list[list[str]], at: str) -> None:
    in_order = all(after == (seat + 1) % SEATS for seat, after in pairwise([*done, turn]))
    require(in_order, f"{at}/discards", "Seats discard in order, up to the seat on turn.")
    able = all(hand or seat in done for seat, hand in enumerate(hands))
    require(able, f"{at}/discards", "A seat that has yet to discard holds no card.")


def _check_trick(done: list[int], turn: int, hands: list[list[str]], at: str) -> None:
    require(turn not in done, f"{at}/turn", "The seat on turn has already played to this trick.")
    if done:
        round_the_table = [(done[0] + step) % SEATS for step in range(SEATS)]
        players = [seat for seat in round_the_table if hands[seat] or seat in done]
        in_order = players[: len(done) + 1] == [*done, turn]
        require(in_order, f"{at}/trick", "Seats play in order, up to the seat on turn.")
