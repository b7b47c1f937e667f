"""Reads what rated matches did to their players' ratings."""

from collections.abc import Mapping

from deathdeck_service.models.ratings import COUNTED
from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import RedisConnection


def rating_changes(
    connection: RedisConnection, app: str | None, games: Mapping[str, str]
) -> dict[str, dict[int, int]]:
    """Given each match's game by its id, returns the points by match and then by seat."""
    pipeline, found = connection.pipeline(), dict[str, dict[int, int]]()
    for match_id, game in games.items():
        pipeline.get(keyspace.counted(app, game, match_id))
    with connection.ignore_shard_errors():  # the match itself can still be read
        for match_id, stored in zip(games, pipeline.execute(), strict=True):
            seats = COUNTED.decode(stored).seats if stored else []
            found[match_id] = {n: change.points for n, change in enumerate(seats) if change}
    return found
