"""The options of this family. A variant lists those that it takes."""

from deathdeck.games.piles.score import USUAL_POINTS
from deathdeck.options import Option, points


def _usual_decks(seats: int) -> int:
    return 2 if seats <= 3 else 3 if seats <= 5 else 4


DECKS = Option(
    "decks",
    "Decks",
    "How many decks make the pack. With a hand size of your own, it may be one.",
    "D1",
    _usual_decks,
    2,
    8,
    lower_minimum=(1, "hand_size"),
)
KNOCK_LIMIT = Option(
    "knock_limit", "Knock limit", "The most cards with which you may knock.", "D14", 2, 1, 4
)
TARGET = Option(
    "target_score",
    "Target score",
    "The match ends when a total reaches this.",
    "D18",
    105,
    1,
    10**6,
)

HAND_SIZE = Option(
    "hand_size", "Hand size", "How many cards everyone is dealt.", "H1", 20, 3, 30, house_rule=True
)
PILES = Option("piles", "Piles", "How many piles are started.", "H2", 3, 2, 5, house_rule=True)
REFILL = Option(
    "refill", "Refill", "An empty stock is made again from the piles.", "H3", house_rule=True
)
_TITLES = {"ace": "Aces", "two": "Twos", "court": "Jacks, Queens and Kings", "joker": "Jokers"}
CARD_POINTS = Option(
    "card_points",
    "Card points",
    "What the cards left in a hand cost.",
    "H4",
    parts=tuple(points(name, _TITLES[name], usual) for name, usual in USUAL_POINTS.items()),
    house_rule=True,
)
