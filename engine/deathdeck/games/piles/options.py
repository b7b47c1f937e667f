"""The options of this family. A variant lists those that it takes."""

from deathdeck.options import Option, target_score


def _usual_decks(seats: int) -> int:
    return 2 if seats <= 3 else 3 if seats <= 5 else 4


DECKS = Option("decks", "Death Joker's decks (D1).", _usual_decks, 2, 8)
KNOCK_LIMIT = Option("knock_limit", "The most cards to knock with (D14).", 2, 1, 4)
TARGET = target_score(105, minimum=1)
