"""Each app's ratings in each game, and their leaderboards."""

from collections.abc import Callable, Iterable
from typing import get_args

from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.keyspace import NO_APP
from deathdeck_service.store.scripts import Script
from deathdeck_service.store.transaction import TRIES, Transaction, contended
from deathdeck_service.store.values.players import SKILL, PlayerKind, Skill

_COUNTED_SECONDS = 30 * 24 * 3600
Skills = dict[str, Skill]

_PAGE = Script("""#!lua flags=no-writes
local first, count = tonumber(ARGV[1]), tonumber(ARGV[2])
if ARGV[3] then
  local place = redis.call('ZREVRANK', KEYS[1], ARGV[3])
  if not place then return {0, 0, {}, {}} end
  local last_page = redis.call('ZCARD', KEYS[1]) - count
  first = math.max(0, math.min(place - math.floor(count / 2), last_page))
end
local from, to = string.format('%d', first), string.format('%d', first + count - 1)
local ids = redis.call('ZRANGE', KEYS[1], from, to, 'REV')
local skills = #ids > 0 and redis.call('HMGET', KEYS[2], unpack(ids)) or {}
return {first, redis.call('ZCARD', KEYS[1]), ids, skills}
""")


class Ratings:
    def __init__(self, connection: RedisConnection) -> None:
        self._redis = connection

    def of(self, app: str | None, player_ids: list[str], games: Iterable[str]) -> dict[str, Skills]:
        """By player and then by game, those that there are."""
        pipeline, games = self._redis.pipeline(), list(games)
        found: dict[str, Skills] = {player_id: {} for player_id in player_ids}
        for game in games if player_ids else ():
            pipeline.hmget(keyspace.skills(app or NO_APP, game), player_ids)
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
        """`rate` is given the skills that these players have, and returns their new ones."""
        client, app = self._redis.client, app or NO_APP
        key, counted = keyspace.skills(app, game), keyspace.counted(app, game, match_id)
        for _ in TRIES:
            if client.exists(counted):
                return self._redis.confirm(counted)
            before = dict(zip(player_ids, client.hmget(key, player_ids), strict=True))
            change = Transaction(self._redis)
            change.expect(b"0", "EXISTS", counted)
            change.write("SET", counted, "", "EX", _COUNTED_SECONDS)
            after = rate({p: SKILL.decode(stored) for p, stored in before.items() if stored})
            for player_id, skill in after.items():
                board = keyspace.leaderboard(app, game, skill["kind"])
                change.expect(before[player_id], "HGET", key, player_id)
                change.write("HSET", key, player_id, SKILL.encode(skill))
                change.write("ZADD", board, skill["mu"], player_id)
            if change.commit():
                return None
        raise contended()

    def page(
        self, app: str | None, game: str, kind: str, first: int, count: int, around: str | None
    ) -> tuple[int, int, Skills]:
        """The place of its first player from 0, the size of the board, and its players in order."""
        where = app or NO_APP, game
        keys = [keyspace.leaderboard(*where, kind), keyspace.skills(*where)]
        asked = (first, count, around) if around else (first, count)
        first, size, ids, skills = self._redis.run(_PAGE, keys, *asked)
        return first, size, {p.decode(): SKILL.decode(s) for p, s in zip(ids, skills, strict=True)}

    def remove(self, app: str | None, game: str, player_id: str) -> None:
        change = Transaction(self._redis, frees=True)
        change.write("HDEL", keyspace.skills(app or NO_APP, game), player_id)
        for kind in get_args(PlayerKind):
            change.write("ZREM", keyspace.leaderboard(app or NO_APP, game, kind), player_id)
        change.commit()
