"""The options of this family. A variant lists those that it takes."""

from deathdeck.games.tricks.score import COMBINATIONS
from deathdeck.options import Option, points

DISCARD = Option(
    "discard",
    "First discard",
    "Whether you see your cards before you discard one.",
    "L3",
    "blind",
    choices={"blind": "Blind", "chosen": "Chosen"},
)
TARGET = Option(
    "target_score", "Target score", "The first seat with this many marks wins.", "L9", 10, 6, 10**6
)

BONUSES = Option(
    "bonuses",
    "Bonuses",
    "What each combination in a trick pays.",
    "H5",
    parts=tuple(points(*combination) for combination in COMBINATIONS),
    house_rule=True,
)
