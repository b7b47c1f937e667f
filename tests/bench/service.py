"""What the service costs. Name parts to run only those: `python -m tests.bench.service cpu`."""

import json
import subprocess
import time
from statistics import mean, median, quantiles

from rq import Queue
from rq.serializers import JSONSerializer

from deathdeck_service.matches.writer import Writer
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store
from tests.bench import load
from tests.bench.load import Table
from tests.bench.rig import (
    CLIENTS,
    ROUNDS,
    bare_route,
    compare,
    cost,
    report,
    run_parts,
    start_api,
    start_yardstick,
)
from tests.support.client import PLAYER, bot, some_move
from tests.support.matches import maker
from tests.support.servers import ROOT, clean_env, run_command

RELEASE = "a6de6ed"


def cpu(site):
    (api, redis), bare = start_api(site), bare_route(site)
    plain, moves, views, stored = [], [], [], []
    for _ in range(ROUNDS):
        tables = [Table(api.client) for _ in range(CLIENTS)]
        plain.append(bare())
        in_api, in_redis = cost(api.port, [table.deals() for table in tables], api, redis)
        moves.append(in_api)
        stored.append(in_redis)
        load.run(api.port, [[table.next_move() for _ in range(80)] for table in tables])
        views += cost(api.port, [[table.view_request()] * 200 for table in tables], api)
    report("CPU for a bare Flask JSON route", f"{median(plain) * 1e6:.0f} µs")
    compare("API CPU for a stored move", moves, plain, 6)
    compare("API CPU for a view, mid-deal", views, plain, 4)
    report("Redis CPU for a stored move", f"{median(stored) * 1e6:.0f} µs")


def release(site):
    """A stored move beside one of the last release, in turns. Each has a Redis of its own."""
    archive = subprocess.check_output(["git", "archive", RELEASE, "engine", "service"], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=site.folder, check=True)
    released = {"PYTHONPATH": f"{site.folder}/engine:{site.folder}/service"}
    old_redis = site.start_redis(durable=True)
    old = site.api(redis_url=old_redis.url, rate_limit=None, metrics_token=None, env=released)
    making = ("keys", "create", "bench", "--redis-url", old_redis.url)
    old.client = old.client.with_key(run_command(*making, env=clean_env(**released)).stdout.strip())
    servers, bare = {"now": start_api(site)[0], "then": old}, bare_route(site)
    plain, costs = [], {name: [] for name in servers}
    for number in range(30):
        plain.append(bare())
        for name, api in sorted(servers.items(), reverse=number % 2):
            tables = [Table(api.client) for _ in range(CLIENTS)]
            costs[name] += cost(api.port, [table.deals() for table in tables], api)
    compare(f"API CPU for a stored move, over {RELEASE}'s", costs["now"], costs["then"], 1)
    compare("  over a bare route's", costs["now"], plain, 2)
    compare(f"  {RELEASE}'s over a bare route's", costs["then"], plain, "none")


def fill(redis, matches):
    settings = Settings(redis_url=redis.url)
    writer = Writer(Store(settings), settings, [])
    redis.client.config_set("appendfsync", "no")
    redis.client.config_set("auto-aof-rewrite-percentage", 0)
    make = maker("death-joker", [PLAYER] * 4, "bench")
    for _ in range(matches):
        writer.commit(*make(None), call_worker=False)
    redis.client.config_set("appendfsync", "always")


def growth(site):
    (api, redis), (full_api, full_redis) = start_api(site), start_api(site)
    fill(redis, 10_000)
    fill(full_redis, 100_000 - ROUNDS * CLIENTS)
    old = [Table(api.client) for _ in range(CLIENTS)]
    load.run(api.port, [table.deals(30) for table in old])
    usual, late, crowded = [], [], []
    for _ in range(ROUNDS):
        for costs, server, store, tables in (
            (usual, api, redis, [Table(api.client) for _ in range(CLIENTS)]),
            (late, api, redis, old),
            (crowded, full_api, full_redis, [Table(full_api.client) for _ in range(CLIENTS)]),
        ):
            costs.append(sum(cost(server.port, [t.deals() for t in tables], server, store)))
    report("API and Redis CPU for a move in deal 1, 10,000 stored", f"{median(usual) * 1e6:.0f} µs")
    compare("  after deal 30", late, usual, 1.2)
    compare("  with 100,000 matches stored", crowded, usual, 1.2)


def bot_replies(api, seed):
    """For each turn that passes to a bot: the move's round trip, and the time to the reply."""
    match = api.client.create(
        seats=[PLAYER, *[bot("medium")] * 3], seed=seed, options={"max_deals": 1}
    )
    connection, watcher = load.connect(api.port), load.connect(api.port)
    while (view := match.view(0, until="my_turn"))["status"] == "playing":
        version, token = view["version"], {"Authorization": f"Bearer {match.tokens[0]}"}
        watcher.request("GET", f"/v1/matches/{match.id}/stream?after={version}", headers=token)
        stream = watcher.getresponse()
        time.sleep(0.03)  # the worker goes idle
        started = time.perf_counter()
        answer = load.send(connection, load.move_request(match, 0, some_move(view), version))
        answered, view = time.perf_counter(), json.loads(answer)
        if view["status"] == "playing" and view["table"]["turn"] != 0:
            while stream.readline() != f"id: {version + 2}\n".encode():
                pass
            yield answered - started, time.perf_counter() - started
        watcher.close()


def reply(site):
    api, redis = start_api(site)
    site.worker(redis_url=redis.url, think_ms=None)
    start_yardstick(site, "rq", redis.url)
    queue = Queue("empty", redis.client, serializer=JSONSerializer)
    samples = []
    for seed in range(8):
        for round_trip, replied in list(bot_replies(api, f"reply {seed}")):
            time.sleep(0.03)
            started = time.perf_counter()
            queue.enqueue("tests.bench.yardsticks.empty_job", result_ttl=0)
            redis.client.blpop("done")
            samples.append((round_trip, time.perf_counter() - started, replied))
    move, job, replied = (median(column) * 1000 for column in zip(*samples, strict=True))
    report("A move's round trip, and an empty RQ job's", f"{move:.1f} ms, {job:.1f} ms")
    figure = f"{replied:.1f} ms, {replied / (move + job):.2f} times"
    report("From a move to a medium bot's first reply", figure, "target 2")


def memory(site):
    api, redis = start_api(site)
    sizes = []
    for _ in range(60):
        table = Table(api.client, auto_deal=False)
        load.run(api.port, [table.deals()])
        keys = redis.client.keys(f"*{table.stored.id}")
        sizes.append(sum(redis.client.memory_usage(key, samples=0) for key in keys) / 1000)
    figure = f"mean {mean(sizes):.0f} KB, most {max(sizes):.0f} KB"
    report("Redis memory for a deal with receipts, 60 deals", figure, "target 100")


def latency(site):
    api, _ = start_api(site)
    for clients in (1, 8, 64):
        scripts = [Table(api.client).deals(max(1, 32 // clients)) for _ in range(clients)]
        started = time.perf_counter()
        seconds = load.run(api.port, scripts)
        rate, centiles = len(seconds) / (time.perf_counter() - started), quantiles(seconds, n=100)
        figure = f"p50 {centiles[49] * 1000:.1f} ms, p99 {centiles[98] * 1000:.1f} ms"
        report(f"Moves from {clients} clients that never pause: {rate:.0f} a second", figure)


if __name__ == "__main__":
    run_parts(cpu, release, growth, reply, memory, latency)
