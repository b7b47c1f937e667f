"""What a newcomer is shown: a game on one screen, and a first deal that is worth learning from."""

from typing import NamedTuple

from deathdeck.types import Options


class Tip(NamedTuple):
    topic: str
    rule: str
    text: str
    cards: tuple[str, ...] = ()
    """The cards that it explains. A rank alone stands for every card of that rank."""


class FirstDeal(NamedTuple):
    """With this seed, seat 0 moves first and holds several of the cards that have tips."""

    seed: str
    seats: int
    options: Options
