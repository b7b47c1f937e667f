"""A whole match as JSON, and how one that another release made is read."""

from typing import NamedTuple, NotRequired, TypedDict

from deathdeck.errors import NewerFormat
from deathdeck.game import Game
from deathdeck.games import GAMES
from deathdeck.types import Options, Position, Result

SNAPSHOT_FORMAT = 2
"""The newest. A snapshot with no resignation and no house rule is written in format 1."""


class Snapshot(TypedDict):
    format: int
    game: str
    options: Options
    secret: str
    opening: Position | None
    deal: int
    dealer: int | None
    totals: list[int]
    last_result: Result | None
    winners: list[int]
    position: Position | None
    progress: list[int | str | None] | None
    """The deal's count of moves, its ending, and the seat that ended it."""
    resigned: NotRequired[list[int]]
    chosen: NotRequired[list[str]]
    """Until the first deal: the options that were given, of those that depend on the seats."""


class Unknown(NamedTuple):
    """What a later release added without raising the format. It is written back as it was."""

    fields: dict[str, object]
    options: dict[str, object]


def open_snapshot(snapshot: Snapshot) -> tuple[Game, Options, Unknown]:
    """An option that the snapshot lacks gets its default."""
    if snapshot.get("format") not in range(1, SNAPSHOT_FORMAT + 1):
        raise NewerFormat("/format", "This snapshot needs a newer release of Deathdeck.")
    if snapshot["game"] not in GAMES:
        raise NewerFormat("/game", "This game needs a newer release of Deathdeck.")
    game, stored = GAMES[snapshot["game"]], snapshot["options"]
    options = game.with_defaults(stored, len(snapshot["totals"]))
    unknown = Unknown(
        {name: value for name, value in snapshot.items() if name not in Snapshot.__annotations__},
        {name: value for name, value in stored.items() if name not in options},
    )
    return game, options, unknown
