"""The reasons for which only this family refuses a move."""

from typing import Final

from deathdeck.refusals import Refusals

REFUSALS: Final[Refusals] = {
    "must_discard": ("L3", "Every seat discards a card before the first trick."),
    "discarding_over": ("L3", "The discards have been made. Play a card."),
}
