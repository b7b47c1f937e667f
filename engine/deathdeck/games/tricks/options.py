"""The options of this family. A variant lists those that it takes."""

from deathdeck.options import Option, target_score

DISCARD = Option(
    "discard",
    "How Life after Death's discards are made (L3).",
    "blind",
    choices=("blind", "chosen"),
)
TARGET = target_score(10, minimum=6)
