"""Short ways to write positions and moves. Cards are separated by spaces."""


def pile(cards, **facts):
    usual = {"suit": None, "penalty": 0, "penalty_from": None, "dead": False}
    return {"cards": cards.split(), **usual, **facts}


def piles(*hands, on=("7H", "3S", "QD"), stock="AC", **table):
    laid = [pile(one) if isinstance(one, str) else one for one in on]
    live = [number for number, one in enumerate(laid) if not one["dead"]]
    owed = [number for number in live if laid[number]["penalty"]]
    usual = {"kind": "piles", "turn": 0, "direction": 1, "skip": 0, "piles": laid}
    usual |= {"open": owed or live, "cover": None, "knocks": ["none"] * len(hands), "idle_turns": 0}
    cards = {"hands": [hand.split() for hand in hands], "stock": stock.split()}
    return {"options": {}, **cards, "table": usual | table}


def tricks(*hands, stock="", discards="3C 5D 2S 6H", **table):
    gone = [{"seat": seat, "card": card} for seat, card in enumerate(discards.split())]
    usual = {"kind": "tricks", "turn": 0, "discards": gone, "trick": [], "won": [[], [], [], []]}
    cards = {"hands": [hand.split() for hand in hands], "stock": stock.split()}
    return {"options": {}, **cards, "table": usual | table}


def play(card, on=None, **choice):
    return {"type": "play", "card": card, **({} if on is None else {"pile": on}), **choice}


LAST_CARD = piles("5H", "9C KD", knocks=["knocked", "none"])
"""Seat 0 goes out with `GO_OUT`, and seat 1 is left with 19 points."""
GO_OUT = play("5H", 0)

ENDGAME = piles("7H 9C", "2D KS", on=("4H", "3C", "QD"), stock="5D AC", knocks=["knocked", "none"])
"""Two moves from the end of a deal, of which the first is `SEVEN`."""
SEVEN = play("7H", 0)
