"""Death Joker, Triple Death and Life after Death.

The names in `__all__` here, and in `deathdeck.referee`, `deathdeck.bots` and `deathdeck.envs`, are
the public library.
"""

from deathdeck import referee
from deathdeck.cards import normalize_card
from deathdeck.errors import IllegalMove, InvalidInput
from deathdeck.events import visible_events
from deathdeck.match import Match
from deathdeck.record import Record, verify_record
from deathdeck.snapshot import Snapshot
from deathdeck.state import State
from deathdeck.types import (
    Event,
    Move,
    Options,
    PilesTable,
    Position,
    Result,
    Score,
    SeatView,
    Table,
    TricksTable,
    Verdict,
    View,
)

__all__ = [
    "Event",
    "IllegalMove",
    "InvalidInput",
    "Match",
    "Move",
    "Options",
    "PilesTable",
    "Position",
    "Record",
    "Result",
    "Score",
    "SeatView",
    "Snapshot",
    "State",
    "Table",
    "TricksTable",
    "Verdict",
    "View",
    "normalize_card",
    "referee",
    "verify_record",
    "visible_events",
]
