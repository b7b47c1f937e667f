"""What players' routes cost as players, seeks and ratings grow.

    python -m tests.bench.players [lists] [long_lists] [seeks] [leaderboards]

The crowd is written straight into Redis, and what is measured goes through HTTP.
"""

import json
import random
from statistics import median

from msgspec.structs import replace

from deathdeck_service.matches import tokens
from deathdeck_service.models.players import PROFILE, ListEntry
from deathdeck_service.models.ratings import SKILL, Skill
from deathdeck_service.models.seeks import SEEK
from deathdeck_service.players.facets import facets_matching, facets_of
from deathdeck_service.ratings.store import HISTORY_KEPT, _score
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store, keyspace
from deathdeck_service.store.inboxes import Delivery
from deathdeck_service.store.seeks import Waiting, _pool_of
from tests.bench import load
from tests.bench.rig import ROUNDS, compare, cost, report, run_parts, start_api
from tests.support.client import GAMES, OPEN, PLAYER, ok
from tests.support.players import new_player, paired

GAME = "death-joker"


def two_sizes(site, sizes, fill):
    """An installation for each size, and the function that `fill` gives to measure it."""
    measures = []
    for size in sizes:
        api, redis = start_api(site)
        redis.client.config_set("auto-aof-rewrite-percentage", 0)
        redis.client.config_set("appendfsync", "no")  # only while the crowd is written
        measures.append(fill(api, redis, size))
        redis.client.config_set("appendfsync", "always")
    rounds = [[measure() for measure in measures] for _ in range(ROUNDS + 1)][1:]
    for name in rounds[0][0]:
        small, large = ([found[n][name] for found in rounds] for n in (0, 1))
        compare(f"{name}: {sizes[1]:,} against {sizes[0]:,}", large, small, 1.2)


def in_batches(redis, count, write):
    pipeline = redis.client.pipeline(transaction=False)
    for number in range(count):
        write(pipeline, tokens.new_id())
        if number % 5000 == 0:
            pipeline.execute()
    pipeline.execute()


def store_player(pipeline, like, player_id):
    pipeline.hset(
        keyspace.player(player_id), "profile", PROFILE.encode(replace(like, id=player_id))
    )
    pipeline.zadd(keyspace.pending_erasures(player_id[0]), {f"{player_id} bench": 2**50})


def getting(api, redis, player, path):
    request = ("GET", path, None, {"Authorization": f"Bearer {player.token}"})
    return sum(cost(api.port, [[request] * 25] * 4, api, redis))


def lists(site):
    def fill(api, redis, size):
        ana = new_player(api.client)
        for _ in range(10):
            ana.create(ana.seat, OPEN)
            ok(ana.post(f"{ana.create(ana.seat, PLAYER)}/resign"))
        like = PROFILE.decode(redis.client.hget(keyspace.player(ana.id), "profile"))
        in_batches(redis, size, lambda pipeline, player_id: store_player(pipeline, like, player_id))
        return lambda: {"a list of 20, by players": getting(api, redis, ana, "/v1/me/matches")}

    two_sizes(site, (1000, 1_000_000), fill)


def long_lists(site):
    """Each filter wants only the oldest 20, which a scan of the list would come to last."""

    def fill(api, redis, size):
        ana, boris = new_player(api.client), new_player(api.client)
        for loser in (ana, boris) * 10:  # in turns, since ratings that part are slow to pair
            ok(loser.post(f"{paired(ana, boris)}/resign"))
        inboxes = Store(Settings(redis_url=redis.url)).inboxes
        ((listing, like),) = inboxes.newest(ana.id, facets_matching("finished"), None, 1)
        at = int(listing.partition("-")[0])
        for number in range(1, size - 19):
            seats = [
                replace(seat, player_id=ana.id if seat.player_id == ana.id else tokens.new_id())
                for seat in like.ending.seats
            ]
            ending = replace(like.ending, game=GAMES[1], seats=seats)
            entry = ListEntry(like.version, ending, facets_of(ending, ana.id))
            inboxes.deliver(Delivery(ana.id, f"{at + number}-{tokens.new_id()}", entry, [], ""))
        history = keyspace.ratings("bench", GAMES[1], f"history:{ana.id}")
        redis.client.rpush(history, *[f"{at} 1200"] * min(size - 20, HISTORY_KEPT))
        stats = f"/v1/players/{ana.id}/stats"
        assert sum(game["matches"] for game in ok(boris.get(stats))["games"]) == size
        assert len(ana.matches(game=GAME)) == len(ana.matches(opponent_id=boris.id)) == 20
        asked = {
            "a list by game": (ana, f"/v1/me/matches?game={GAME}"),
            "a list by opponent": (ana, f"/v1/me/matches?opponent_id={boris.id}"),
            "stats and head-to-head": (boris, stats),
        }
        return lambda: {name: getting(api, redis, *how) for name, how in asked.items()}

    two_sizes(site, (1000, 10_000), fill)


def leaderboards(site):
    def fill(api, redis, size):
        ana, ids = new_player(api.client), []
        like = PROFILE.decode(redis.client.hget(keyspace.player(ana.id), "profile"))

        def write(pipeline, player_id):
            skill = Skill("person", random.gauss(1200, 100), 50, 9, 4)
            store_player(pipeline, like, player_id)
            pipeline.hset(keyspace.ratings("bench", GAME, "skills"), player_id, SKILL.encode(skill))
            pipeline.zadd(
                keyspace.ratings("bench", GAME, "board:person"), {player_id: _score(skill)}
            )
            ids.append(player_id)

        in_batches(redis, size, write)
        board = f"/v1/leaderboards/{GAME}"
        return lambda: {
            "the top 20": getting(api, redis, ana, board),
            "20 around a player": getting(api, redis, ana, f"{board}?around={random.choice(ids)}"),
        }

    two_sizes(site, (10_000, 100_000), fill)


def seeks(site):
    """The crowd waits in the same pool, on both sides, but too far off in rating to fit."""
    waits = []

    def fill(api, redis, size):
        ana, boris = new_player(api.client), new_player(api.client)
        like = Store(Settings(redis_url=redis.url)).seeks.load(
            "bench", ana.seek(expires_in=3600)["id"]
        )
        boris.seek()

        def write(pipeline, seek_id):
            rating = random.choice((-1, 1)) * random.randrange(10**6, 10**9)
            seek = replace(like, id=seek_id, player_id=tokens.new_id(), rating=rating)
            pipeline.set(keyspace.seek("bench", seek_id), SEEK.encode(seek))
            pipeline.zadd(_pool_of(seek), {Waiting.of(seek).member: rating})
            pipeline.zadd(keyspace.seeks_due("bench"), {seek_id: seek.expires_at})

        in_batches(redis, size, write)
        body, kind = json.dumps({"game": GAME}), {"Content-Type": "application/json"}
        pair = [
            ("POST", "/v1/seeks", body, kind | {"Authorization": f"Bearer {p.token}"})
            for p in (ana, boris)
        ]

        def measure():
            waits.extend(load.run(api.port, [pair * 5])[1::2])
            return {"two seeks and their match": 2 * sum(cost(api.port, [pair * 20], api, redis))}

        return measure

    two_sizes(site, (1000, 10_000), fill)
    report(
        "from the second seek to its match",
        f"{median(waits) * 1000:.0f} ms, most {max(waits) * 1000:.0f}",
        "target 1000",
    )


if __name__ == "__main__":
    run_parts(lists, long_lists, seeks, leaderboards)
