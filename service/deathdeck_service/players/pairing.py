"""Which waiting seeks make a table: the nearest in rating first, and wider as they wait."""

from collections.abc import Iterator
from typing import NamedTuple

from deathdeck_service.store.seeks import Waiting

FIRST_SPREAD = 200
"""The most rating points between the best and the worst at a table, before anyone has waited."""
SPREAD_A_SECOND = 50


class Choice(NamedTuple):
    table: list[Waiting] | None
    """The seeks to seat, the seek itself first. Bots take the seats that are left."""
    next_at: int | None = None
    """Without a table: when the same seeks would make one."""


def _spread(table: list[Waiting]) -> int:
    return max(seek.rating for seek in table) - min(seek.rating for seek in table)


def _fits_at(table: list[Waiting]) -> int:
    """When the spread of ratings becomes acceptable, going by the longest wait."""
    excess = _spread(table) - FIRST_SPREAD
    if excess <= 0:
        return 0
    return min(seek.created_at for seek in table) + excess * 1000 // SPREAD_A_SECOND


def _tables(own: Waiting, others: list[Waiting], size: int) -> Iterator[list[Waiting]]:
    """Each run of `size` players, by rating, that has the seek's own in it."""
    nearest: dict[str, Waiting] = {}
    for seek in sorted(others, key=lambda seek: (abs(seek.rating - own.rating), seek.created_at)):
        nearest.setdefault(seek.player_id, seek)
    above = [seek for seek in nearest.values() if seek.rating >= own.rating]
    below = [seek for seek in nearest.values() if seek.rating < own.rating]
    for lower in range(size):
        table = [own, *below[:lower], *above[: size - 1 - lower]]
        if len(table) == size:
            yield table


def choose(
    own: Waiting, neighbours: list[Waiting], seats: int, now: int, *, with_bots: bool
) -> Choice:
    others = [s for s in neighbours if s.player_id != own.player_id and s.expires_at > now]
    tables = list(_tables(own, others, seats))
    if fitting := [table for table in tables if _fits_at(table) <= now]:
        return Choice(min(fitting, key=_spread))
    if with_bots:
        willing = [seek for seek in others if seek.takes_bots]
        short = (table for size in range(1, seats) for table in _tables(own, willing, size))
        fitting = [table for table in short if _fits_at(table) <= now]
        return Choice(min(fitting, key=lambda table: (-len(table), _spread(table))))
    return Choice(None, min(map(_fits_at, tables), default=None))
