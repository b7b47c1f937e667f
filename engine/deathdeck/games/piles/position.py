"""Reads a position from outside, and refuses one that contradicts itself or cannot go on."""

from collections.abc import Mapping

from deathdeck.cards import SUITS, Pack, read_suit
from deathdeck.games.piles.layout import KNOCK_NAMES
from deathdeck.games.piles.rules import PileRules
from deathdeck.games.piles.setup import load_piles
from deathdeck.types import Pile, PilesTable, Position
from deathdeck.validation import (
    read_choice,
    read_flag,
    read_index,
    read_int,
    read_list,
    read_object,
    require,
)

_TABLE = ("kind", "turn", "direction", "skip", "piles", "open", "cover", "knocks", "idle_turns")
_PILE = ("cards", "suit", "penalty", "penalty_from", "dead")


def read_piles(rules: PileRules, position: Mapping[str, object], pointer: str) -> Position:
    """The position's hands, stock and table, in standard notation."""
    pack = Pack(rules.pack())
    hands = pack.take_hands(position["hands"], f"{pointer}/hands")
    stock = pack.take(position["stock"], f"{pointer}/stock")
    at = f"{pointer}/table"
    table = _read_table(rules, position["table"], at, pack, len(hands))
    clean: Position = {"hands": hands, "stock": stock, "table": table}

    deal = load_piles(rules, clean, b"")
    require(deal.kills_left() >= 0, f"{at}/piles", f"At most {rules.kills} can be dead.")
    require(
        deal.open or deal.may_knock(deal.turn),
        f"{at}/open",
        "No pile is open and the seat on turn has no knock to choose, so it has no move.",
    )
    require(
        deal.cover < 0 or not deal.cannot_cover(),
        f"{at}/cover",
        "With no cover in hand and no stock, this card would already have been left bare.",
    )
    return clean


def _read_table(rules: PileRules, value: object, at: str, pack: Pack, seats: int) -> PilesTable:
    table = read_object(value, at, _TABLE)
    listed = read_list(table["piles"], f"{at}/piles", rules.piles, rules.piles)
    piles = [_read_pile(pile, f"{at}/piles/{n}", pack, seats) for n, pile in enumerate(listed)]
    direction = read_int(table["direction"], f"{at}/direction", -1, 1)
    require(direction, f"{at}/direction", "Must be 1 or -1.")
    open_piles = _read_open(table["open"], f"{at}/open", piles)
    cover = None
    if table["cover"] is not None:
        cover = read_index(table["cover"], f"{at}/cover", rules.piles, "pile")
        require(cover in open_piles, f"{at}/cover", "A pile that needs a cover must be open.")
        top = piles[cover]["cards"][-1]
        require(top[0] in "JK", f"{at}/cover", "Only a Jack or a King needs a cover.")
    knocks = read_list(table["knocks"], f"{at}/knocks", seats, seats)
    return {
        "kind": "piles",
        "turn": read_index(table["turn"], f"{at}/turn", seats, "seat"),
        "direction": direction,
        "skip": read_int(table["skip"], f"{at}/skip", -1000, 1000),
        "piles": piles,
        "open": open_piles,
        "cover": cover,
        "knocks": [read_choice(k, f"{at}/knocks/{n}", KNOCK_NAMES) for n, k in enumerate(knocks)],
        "idle_turns": read_int(table["idle_turns"], f"{at}/idle_turns", 0, seats - 1),
    }


def _read_open(value: object, at: str, piles: list[Pile]) -> list[int]:
    listed = read_list(value, at, 0, len(piles))
    found = [read_index(pile, f"{at}/{n}", len(piles), "pile") for n, pile in enumerate(listed)]
    require(len(set(found)) == len(found), at, "A pile is listed twice.")
    require(not any(piles[pile]["dead"] for pile in found), at, "A dead pile cannot be open.")
    require(
        len({piles[pile]["penalty"] > 0 for pile in found}) <= 1,
        at,
        "While a penalty is to be answered, only piles with a penalty are open.",
    )
    return sorted(found)


def _read_pile(value: object, at: str, pack: Pack, seats: int) -> Pile:
    pile = read_object(value, at, _PILE)
    cards = pack.take(pile["cards"], f"{at}/cards")
    dead = read_flag(pile["dead"], f"{at}/dead")
    require(dead or cards, f"{at}/cards", "A live pile needs a top card.")
    top = "--" if dead else cards[-1]
    require(top != "XX", f"{at}/dead", "A pile with a Joker on top is dead.")

    suit = None
    if pile["suit"] is not None:
        suit = SUITS[read_suit(pile["suit"], f"{at}/suit")]
        require(top[0] == "8", f"{at}/suit", "Only an Eight on top of a live pile names a suit.")

    penalty = read_int(pile["penalty"], f"{at}/penalty", 0, 1000)
    if top == "4S":
        require(penalty in (0, 4, 16), f"{at}/penalty", "The penalty of a 4S is 4 or 16.")
    elif top[0] == "2":
        require(penalty % 2 == 0, f"{at}/penalty", "The penalty of Twos is an even number.")
    else:
        require(not penalty, f"{at}/penalty", "Only a Two or the 4S on top gives a penalty.")

    penalty_from = None
    if pile["penalty_from"] is not None:
        penalty_from = read_index(pile["penalty_from"], f"{at}/penalty_from", seats, "seat")
    require(
        (penalty_from is None) == (penalty == 0),
        f"{at}/penalty_from",
        "Must be a seat when there is a penalty, and null when there is none.",
    )
    return {
        "cards": cards,
        "suit": suit,
        "penalty": penalty,
        "penalty_from": penalty_from,
        "dead": dead,
    }
