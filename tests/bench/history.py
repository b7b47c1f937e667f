"""What a kept deal adds to Redis, with all its lists and indexes, and what reading one costs.

    python -m tests.bench.history [sizes] [reads]

Players of one app play rated quick matches with random legal moves. Bots are `medium`.
"""

import json
import random
import re
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from statistics import median

from deathdeck_service.settings import Settings
from deathdeck_service.store import Store, keyspace
from tests.bench import load
from tests.bench.rig import ROUNDS, compare, cost, report, run_parts, start_api
from tests.support.client import GAMES, ok, some_move
from tests.support.players import new_player
from tests.support.servers import eventually

TABLES = [("death-joker", 2, 2), *((game, 4, players) for game in GAMES for players in (4, 1))]
"""The game, its seats, and how many of them are players'."""
MATCHES = {1: 12, 3: 6}
"""How many are played at each table, by `max_deals`."""
WARM_UP = 260
"""Matches that create every bucket's keys, whose fixed size is no part of a deal's."""
KINDS = {
    "short-lived": r"\{seeks|:(receipt|done|rate|online|uptime|due|updates)\b|^rq:|^dd:[a-z]",
    "match": r":(match|log):",
    "players' lists": r":player:",
    "their indexes": r":player-matches:",
    "app's indexes": r":(listed|index|facets):|:mentions$",
    "ratings": r"\{ratings-",
    "export": r"\{history-.*:(records|last-record|matches:)",
    "events": r":player-events:",
    "other": "",
}
"""The first that matches a key. Events are capped for each player, so they are no deal's."""


class Installation:
    def __init__(self, site):
        self.api, self.redis = start_api(site)
        self.client, self.store = self.redis.client, Store(Settings(redis_url=self.redis.url))
        self.client.config_set("appendfsync", "no")
        for kind in ("hash", "zset"):  # as large ones are stored, at several times the size
            self.client.config_set(f"{kind}-max-listpack-entries", 0)
        site.worker(redis_url=self.redis.url)

    def players(self, count):
        return [new_player(self.api.client, f"Player {number}") for number in range(count)]

    def start(self, players, game, seats, deals=1):
        terms = {"seats": seats, "options": {"max_deals": deals}}
        terms |= {"bots_after_seconds": 0} if len(players) < seats else {}
        seeks = [player.seek(game, **terms) for player in players]
        return players[0].found(seeks[0])[-20:]

    def play(self, players, match_id):
        """Reads each position from the store, which halves the requests."""
        tokens, rng = {player.id: player.token for player in players}, random.Random(match_id)
        with closing(load.connect(self.api.port)) as connection:
            while (hosted := self.store.matches.find(match_id)).live:
                turn = hosted.match.turn
                if turn is None or hosted.seats[turn].kind == "bot":
                    time.sleep(0.05)
                    continue
                headers = {
                    "Authorization": f"Bearer {tokens[hosted.seats[turn].player_id]}",
                    "Content-Type": "application/json",
                    "Idempotency-Key": str(uuid.uuid4()),
                }
                body = json.dumps({"move": some_move(hosted.match.view(turn), rng)})
                connection.close()  # the server drops one that was idle while bots moved
                load.send(connection, ("POST", f"/v1/matches/{match_id}/moves", body, headers))
        return hosted

    def played(self, players, game, seats, deals, count):
        ids = [self.start(players, game, seats, deals) for _ in range(count)]
        with ThreadPoolExecutor(count) as pool:
            return list(pool.map(partial(self.play, players), ids))

    def pack(self, only=None):
        """Brings the worker's packing forward, and waits for it."""
        for key in map(keyspace.packing, keyspace.BUCKETS):
            for match_id in self.client.zrange(key, 0, -1):
                if only in (None, match_id.decode()):
                    self.client.zadd(key, {match_id: 0}, xx=True)
        if only:
            eventually(lambda: self.store.matches.is_packed(only))
        else:
            eventually(lambda: not self.store.packing.stats().total)
        assert not self.store.packing.stats().failed

    def usage(self):
        """Bytes by kind of key, once every handler has finished."""
        eventually(lambda: not self.client.keys("*:updates:*"))
        keys, pipeline, sizes = self.client.keys(), self.client.pipeline(), Counter()
        for key in keys:
            pipeline.memory_usage(key, samples=0)
        for key, size in zip(keys, pipeline.execute(), strict=True):
            sizes[next(k for k, its in KINDS.items() if re.search(its, key.decode()))] += size or 0
        return sizes


def kept(before, after, deals):
    apart = "events", "short-lived"
    return {kind: (after[kind] - before[kind]) / deals for kind in KINDS if kind not in apart}


def sizes(site):
    here = Installation(site)
    regulars = here.players(2)
    for loser in regulars * (WARM_UP // 2):  # in turns, since ratings that part are slow to pair
        ok(loser.post(f"/v1/matches/{here.start(regulars, GAMES[0], 2)}/resign"))
    for game, seats, count in TABLES:
        for max_deals, matches in MATCHES.items():
            players = here.players(count)
            here.played(players, game, seats, 1, 1)  # creates the players' own keys
            here.pack()
            before = here.usage()
            ended = here.played(players, game, seats, max_deals, matches)
            deals = sum(hosted.match.deal_number for hosted in ended)
            unpacked = sum(kept(before, here.usage(), deals).values())
            here.pack()
            parts = kept(before, here.usage(), deals)
            report(
                f"{game}, {count} players at {seats} seats, max_deals {max_deals}",
                f"{unpacked / 1000:.0f} KB, packed {sum(parts.values()) / 1000:.2f} KB",
                "target 4",
            )
            versions = sum(hosted.version for hosted in ended) / deals
            shown = ", ".join(f"{kind} {size:.0f}" for kind, size in parts.items())
            print(f"  {deals} deals of {versions:.0f} versions; bytes: {shown}", flush=True)
    lists = map(keyspace.player_events, (player.id for player in regulars))
    count, size = max((here.client.llen(k), here.client.memory_usage(k, samples=0)) for k in lists)
    report(f"A player's latest {count} events", f"{size / 1000:.0f} KB")


def reads(site):
    """One match is read before and after packing, in turns with one that stays unpacked."""
    here = Installation(site)
    players = here.players(4)
    token = {"Authorization": f"Bearer {players[0].token}"}

    def cpu(match_id, page):
        request = "GET", f"/v1/matches/{match_id}{page}", None, token
        return sum(cost(here.api.port, [[request] * 10], here.api, here.redis))

    for game in GAMES:
        ids = [hosted.id for hosted in here.played(players, game, 4, 3, 2)]
        pages = {"view": "", "record": "/record"}

        def rounds(ids=ids, pages=pages):
            return {
                name: [[cpu(match_id, page) for match_id in ids] for _ in range(ROUNDS)]
                for name, page in pages.items()
            }

        before = rounds()
        here.pack(ids[0])
        for name, after in rounds().items():
            scale = median(own / other for own, other in before[name])
            packed, unpacked = [own for own, _ in after], [other * scale for _, other in after]
            compare(f"{game}, three deals: CPU for a packed {name}", packed, unpacked, "none")


if __name__ == "__main__":
    run_parts(sizes, reads)
