"""Death Joker, Triple Death and Life after Death.

The names in `__all__` here, in `deathdeck.referee` and in `deathdeck.bots` are the public library.
"""

from deathdeck import referee
from deathdeck.cards import normalize_card
from deathdeck.errors import IllegalMove, InvalidInput
from deathdeck.events import visible_events
from deathdeck.match import Match
from deathdeck.record import verify_record

__all__ = [
    "IllegalMove",
    "InvalidInput",
    "Match",
    "normalize_card",
    "referee",
    "verify_record",
    "visible_events",
]
