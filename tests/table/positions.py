"""Practice positions, written the short way: cards are separated by spaces."""

from deathdeck.cards import NAMES

PLAYERS = ("Fox", "Owl", "Lynx", "Wolf")
FORTY_CARDS = " ".join(name for name in NAMES if name[0] not in "JQ6X")


def pile(cards, **fields):
    plain = {"suit": None, "penalty": 0, "penalty_from": None, "dead": False}
    return {"cards": cards.split(), **plain, **fields}


def piles_position(hands, piles=("7H", "3S", "QD"), stock="5D 6C 9S 6H", **table):
    """Seat 0 is on turn, and owes every pile unless `table` says otherwise."""
    piles = [pile(one) if isinstance(one, str) else one for one in piles]
    usual = {
        "kind": "piles",
        "turn": 0,
        "direction": 1,
        "skip": 0,
        "piles": piles,
        "open": [number for number, one in enumerate(piles) if not one["dead"]],
        "cover": None,
        "knocks": ["none"] * len(hands),
        "idle_turns": 0,
    }
    return {"hands": [h.split() for h in hands], "stock": stock.split(), "table": usual | table}


def tricks_position(hands, trick=""):
    """Seat 0 is on turn, and the seats before it have played `trick`."""
    played = trick.split()
    table = {
        "kind": "tricks",
        "turn": 0,
        "discards": _plays(0, ["TC", "TD", "TH", "TS"]),
        "trick": _plays(4 - len(played), played),
        "won": [[], [], [], []],
    }
    return {"hands": [hand.split() for hand in hands], "stock": [], "table": table}


def _plays(first_seat, cards):
    return [{"seat": seat, "card": card} for seat, card in enumerate(cards, first_seat)]


CROWDED = piles_position(
    [FORTY_CARDS, "5C 5D", "6C", "9C 9D 9H QC"],
    [
        pile("5H 8C", suit="D"),
        pile("4S XX", dead=True),
        pile("9S 2S", penalty=4, penalty_from=0),
        pile("7H KH"),
        "QD",
    ],
    open=[0, 3],
    cover=3,
    direction=-1,
    knocks=["none", "knocked", "missed", "none"],
)
"""Triple Death with a hand of 40, and every mark that a pile or a seat can carry."""


def practice(api, position, **fields):
    """A match of players from a position. It waits between deals, as the table's own do."""
    table = position["table"]
    if table["kind"] == "tricks":
        game = "life-after-death"
    else:
        game = "triple-death" if len(table["piles"]) == 5 else "death-joker"
    seats = [{"kind": "player", "name": name} for name in PLAYERS[: len(position["hands"])]]
    return api.create(game, **{"seats": seats, "position": position, "auto_deal": False} | fields)
