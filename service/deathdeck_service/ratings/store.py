"""Each app's ratings in each game, and their leaderboards."""

from collections.abc import Callable, Iterable
from typing import get_args

from msgspec import Struct

from deathdeck_service.models.codec import Codec
from deathdeck_service.models.players import PlayerKind
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.keyspace import NO_APP
from deathdeck_service.store.scripts import Script
from deathdeck_service.store.transaction import TRIES, Transaction, contended

_COUNTED_SECONDS = 30 * 24 * 3600
_PAGE = Script("leaderboard", "ratings")


class Skill(Struct):
    kind: PlayerKind
    mu: float
    sigma: float
    matches: int
    wins: int


SKILL = Codec(Skill)
Skills = dict[str, Skill]


def key_of(app: str | None, game: str, name: str) -> str:
    """`skills` is a hash by player, and `board:<kind>` is scored by rating. They share a slot."""
    return f"dd:{{ratings-{app or NO_APP}-{game}}}:{name}"


class Ratings:
    def __init__(self, connection: RedisConnection) -> None:
        self._redis = connection

    def of(self, app: str | None, player_ids: list[str], games: Iterable[str]) -> dict[str, Skills]:
        """Returns the skills that exist, by player and then by game."""
        pipeline, games = self._redis.pipeline(), list(games)
        found: dict[str, Skills] = {player_id: {} for player_id in player_ids}
        for game in games if player_ids else ():
            pipeline.hmget(key_of(app, game, "skills"), player_ids)
        for game, skills in zip(games, pipeline.execute(), strict=False):
            for player_id, stored in zip(player_ids, skills, strict=True):
                if stored:
                    found[player_id][game] = SKILL.decode(stored)
        return found

    def count_once(
        self,
        app: str | None,
        game: str,
        match_id: str,
        player_ids: list[str],
        rate: Callable[[Skills], Skills],
    ) -> None:
        """Counts a match, unless it has been. `rate` maps the players' skills to their new ones."""
        client = self._redis.client
        key, counted = key_of(app, game, "skills"), key_of(app, game, f"counted:{match_id}")
        for _ in TRIES:
            if client.exists(counted):
                return self._redis.confirm(counted)
            before = dict(zip(player_ids, client.hmget(key, player_ids), strict=True))
            transaction = Transaction(self._redis)
            transaction.expect(b"0", "EXISTS", counted)
            transaction.write("SET", counted, "", "EX", _COUNTED_SECONDS)
            after = rate({p: SKILL.decode(stored) for p, stored in before.items() if stored})
            for player_id, skill in after.items():
                board = key_of(app, game, f"board:{skill.kind}")
                transaction.expect(before[player_id], "HGET", key, player_id)
                transaction.write("HSET", key, player_id, SKILL.encode(skill))
                transaction.write("ZADD", board, skill.mu, player_id)
            if transaction.commit():
                return None
        raise contended()

    def page(
        self, app: str | None, game: str, kind: str, first: int, count: int, around: str | None
    ) -> tuple[int, int, Skills]:
        """The place of its first player from 0, the size of the board, and its players in order."""
        keys = [key_of(app, game, f"board:{kind}"), key_of(app, game, "skills")]
        asked = (first, count, around) if around else (first, count)
        first, size, ids, skills = self._redis.run(_PAGE, keys, *asked)
        return first, size, {p.decode(): SKILL.decode(s) for p, s in zip(ids, skills, strict=True)}

    def remove(self, app: str | None, game: str, player_id: str) -> None:
        transaction = Transaction(self._redis, allow_oom=True)
        transaction.write("HDEL", key_of(app, game, "skills"), player_id)
        for kind in get_args(PlayerKind):
            transaction.write("ZREM", key_of(app, game, f"board:{kind}"), player_id)
        transaction.commit()
