"""What each part spends on ordinary play: two people with a stream each, and two medium bots."""

import json
import random
import threading
import time
from contextlib import closing
from functools import partial

from tests.bench import load
from tests.bench.load import cpu_seconds
from tests.bench.rig import report, run_parts, start_api
from tests.support.client import PLAYER, bot, some_move

MATCHES = 200
THINK_SECONDS = 6
"""On average. Bots answer at once, so a match makes about one move in three seconds."""
MEASURED_SECONDS = 60


def _person(port, match, seat, versions, done):
    token = {"Authorization": f"Bearer {match.tokens[seat]}"}
    with closing(load.connect(port)) as listener, closing(load.connect(port)) as mover:
        listener.request("GET", f"/v1/matches/{match.id}/stream", headers=token)
        for line in listener.getresponse():
            if done.is_set():
                return
            view = line.startswith(b"data: ") and json.loads(line[6:]).get("view")
            if not view:
                continue
            versions[match.id] = view["version"]
            if view["table"]["turn"] == seat and not done.wait(
                random.uniform(0, 2 * THINK_SECONDS)
            ):
                load.send(mover, load.move_request(match, seat, some_move(view), view["version"]))


def ordinary_play(site):
    queues = site.start_redis()
    api, redis = start_api(site, queue_url=queues.url)
    worker = site.worker(redis_url=redis.url, queue_url=queues.url, think_ms=None)
    parts = {"API": api, "worker": worker, "Redis": redis, "Redis for the queues": queues}
    seats, options = [PLAYER, bot("medium")] * 2, {"target_score": 1_000_000}
    matches = [api.client.create(seats=seats, options=options) for _ in range(MATCHES)]
    versions, done = {}, threading.Event()
    people = [
        partial(_person, api.port, m, seat, versions, done) for m in matches for seat in (0, 2)
    ]

    def readings():
        return sum(versions.values()), *map(cpu_seconds, parts.values())

    with load.looping(*people):
        time.sleep(2 * THINK_SECONDS)
        before = readings()
        time.sleep(MEASURED_SECONDS)
        moves, *spent = (now - then for now, then in zip(readings(), before, strict=True))
        done.set()
    report(f"Moves a second in {MATCHES} matches", f"{moves / MEASURED_SECONDS:.0f}")
    for name, seconds in zip(parts, spent, strict=True):
        report(f"  CPU for a move: {name}", f"{seconds / moves * 1000:.2f} ms")


if __name__ == "__main__":
    run_parts(ordinary_play)
