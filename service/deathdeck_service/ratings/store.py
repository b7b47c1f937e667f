"""Each app's ratings in each game, with their histories and leaderboards."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, get_args

from msgspec.structs import replace

from deathdeck_service.clock import now_ms, rfc3339
from deathdeck_service.models.players import PlayerKind
from deathdeck_service.models.ratings import COUNTED, SKILL, Counted, Skill
from deathdeck_service.ratings.skill import START, is_provisional
from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.scripts import Script
from deathdeck_service.store.transaction import TRIES, Transaction, contended

HISTORY_KEPT = 1000
_SETTLED = 1_000_000
"""Added to a settled rating on the board, which puts it above every provisional one."""
_PAGE = Script("leaderboard", "ratings")

Skills = dict[str, Skill]
Count = Callable[[Skills, Counted | None], tuple[Skills, Counted] | None]
"""Given the skills and what has been counted of a match, returns the new ones, or no change."""


class BoardPage(NamedTuple):
    first: int
    """The position of its first player, from 0."""
    size: int
    """Of the whole board."""
    entries: list[tuple[int, str, Skill]]
    """Ranks, player ids and skills, the best first."""


def _score(skill: Skill) -> int:
    return round(skill.mu) + (0 if is_provisional(skill) else _SETTLED)


def put_skill(
    transaction: Transaction, app: str | None, game: str, player_id: str, skill: Skill
) -> None:
    board = keyspace.ratings(app, game, f"board:{skill.kind}")
    transaction.write("HSET", keyspace.ratings(app, game, "skills"), player_id, SKILL.encode(skill))
    transaction.write(
        *(("ZREM", board) if skill.banned else ("ZADD", board, _score(skill))), player_id
    )


def _remove(transaction: Transaction, app: str | None, game: str, player_id: str) -> None:
    transaction.write("HDEL", keyspace.ratings(app, game, "skills"), player_id)
    transaction.write("UNLINK", keyspace.ratings(app, game, f"history:{player_id}"))
    for kind in get_args(PlayerKind):
        transaction.write("ZREM", keyspace.ratings(app, game, f"board:{kind}"), player_id)


class Ratings:
    def __init__(self, connection: RedisConnection) -> None:
        self._redis = connection

    def of(self, app: str | None, player_ids: list[str], games: Iterable[str]) -> dict[str, Skills]:
        """Returns the skills that exist, by player and then by game."""
        pipeline, games = self._redis.pipeline(), list(games)
        found: dict[str, Skills] = {player_id: {} for player_id in player_ids}
        for game in games if player_ids else ():
            pipeline.hmget(keyspace.ratings(app, game, "skills"), player_ids)
        for game, skills in zip(games, pipeline.execute(), strict=False):
            for player_id, stored in zip(player_ids, skills, strict=True):
                if stored:
                    found[player_id][game] = SKILL.decode(stored)
        return found

    def rating_of(self, app: str | None, player_id: str, game: str) -> int:
        skill = self.of(app, [player_id], [game])[player_id].get(game)
        return round(skill.mu) if skill else START

    def history(self, app: str | None, game: str, player_id: str) -> list[dict[str, object]]:
        stored = self._redis.client.lrange(
            keyspace.ratings(app, game, f"history:{player_id}"), 0, -1
        )
        points = [map(int, point.split()) for point in stored]
        return [{"at": rfc3339(at), "rating": rating} for at, rating in points]

    def can_void(self, app: str | None, game: str, match_id: str) -> bool:
        """False for a match that format 2 counted, which stored an empty mark and no points."""
        return bool(self._redis.client.get(keyspace.counted(app, game, match_id)) != b"")

    def update(
        self,
        app: str | None,
        game: str,
        match_id: str,
        player_ids: Sequence[str],
        count: Count,
        keep_seconds: int,
    ) -> None:
        """Changes the players' skills and the match's record of them in one step."""
        client = self._redis.client
        key, counted = keyspace.ratings(app, game, "skills"), keyspace.counted(app, game, match_id)
        for _ in TRIES:
            before = dict(zip(player_ids, client.hmget(key, player_ids), strict=True))
            skills = {p: SKILL.decode(stored) for p, stored in before.items() if stored}
            record = client.get(counted)
            changed = None if record == b"" else count(skills, COUNTED.decode_if_any(record))
            if changed is None:
                return self._redis.confirm(counted)
            transaction = Transaction(self._redis)
            transaction.expect(record, "GET", counted)
            transaction.write("SET", counted, COUNTED.encode(changed[1]), "EX", keep_seconds)
            for player_id, stored in before.items():
                transaction.expect(stored, "HGET", key, player_id)
            for player_id, skill in changed[0].items():
                history = keyspace.ratings(app, game, f"history:{player_id}")
                put_skill(transaction, app, game, player_id, skill)
                transaction.write("RPUSH", history, f"{now_ms()} {round(skill.mu)}")
                transaction.write("LTRIM", history, -HISTORY_KEPT, -1)
                if not skill.matches:  # its only match has been voided
                    _remove(transaction, app, game, player_id)
            if transaction.commit():
                return None
        raise contended()

    def set_banned(self, app: str | None, game: str, player_id: str, *, banned: bool) -> None:
        key = keyspace.ratings(app, game, "skills")
        for _ in TRIES:
            if (stored := self._redis.client.hget(key, player_id)) is None:
                return
            transaction = Transaction(self._redis, allow_oom=True)
            transaction.expect(stored, "HGET", key, player_id)
            put_skill(
                transaction, app, game, player_id, replace(SKILL.decode(stored), banned=banned)
            )
            if transaction.commit():
                return
        raise contended()

    def page(
        self, app: str | None, game: str, kind: str, first: int, count: int, around: str | None
    ) -> BoardPage:
        keys = [keyspace.ratings(app, game, name) for name in (f"board:{kind}", "skills")]
        asked = (first, count, around) if around else (first, count)
        first, size, above, ids, stored = self._redis.run(_PAGE, keys, *asked)
        page, ranks = BoardPage(first, size, []), dict[int, int]()
        for position, (player_id, value) in enumerate(zip(ids, stored, strict=True), first):
            skill = SKILL.decode(value)
            rank = ranks.setdefault(_score(skill), (position if ranks else above) + 1)
            page.entries.append((rank, player_id.decode(), skill))
        return page

    def remove(self, app: str | None, game: str, player_id: str) -> None:
        transaction = Transaction(self._redis, allow_oom=True)
        _remove(transaction, app, game, player_id)
        transaction.commit()
