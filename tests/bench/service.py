"""What the service costs. Name parts to run only those: `python -m tests.bench.service cpu`.

Tokens, keys, limits, metrics, logs and `appendfsync always` are all on. Linux only.
"""

import json
import resource
import sys
import tempfile
import time
from datetime import datetime
from pathlib import Path
from statistics import mean, median, quantiles

from rq import Queue
from rq.serializers import JSONSerializer

from deathdeck_service.matches.writer import Writer
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store
from tests.bench import load
from tests.bench.load import Table, cpu_seconds
from tests.support.client import PLAYER, bot, some_move
from tests.support.matches import maker
from tests.support.servers import ROOT, Process, Site, eventually, free_port

CLIENTS = 8
ROUNDS = 9


def report(name, figure, bar=""):
    print(f"{name:<58}{figure:>28}   {bar}", flush=True)


def start_api(site):
    redis = site.start_redis(durable=True)
    api = site.api(redis_url=redis.url, rate_limit=None)
    api.client = api.client.with_key(site.make_key("bench", "--redis-url", redis.url))
    return api, redis


def start_yardstick(site, *arguments):
    command = [sys.executable, "-m", "tests.bench.yardsticks", *arguments]
    return site.run(Process(command, site.folder / "yardstick.out", cwd=ROOT))


def cost(port, scripts, *servers):
    """Each server's CPU seconds a request."""
    before = [cpu_seconds(server) for server in servers]
    requests = len(load.run(port, scripts))
    return [(cpu_seconds(s) - then) / requests for s, then in zip(servers, before, strict=True)]


def compare(name, costs, usual, bar):
    """Rounds alternate, so the median of their ratios is little moved by other load."""
    ratio = median(this / that for this, that in zip(costs, usual, strict=True))
    report(name, f"{median(costs) * 1e6:.0f} µs, {ratio:.2f} times", f"bar {bar}")


def cpu(site):
    (api, redis), port = start_api(site), free_port()
    bare = start_yardstick(site, "flask", port)
    eventually(lambda: len(bare.family()) > 1)
    plain, moves, views, stored = [], [], [], []
    for _ in range(ROUNDS):
        tables = [Table(api.client) for _ in range(CLIENTS)]
        plain += cost(port, [[("GET", "/")] * 400] * CLIENTS, bare)
        in_api, in_redis = cost(api.port, [table.deals() for table in tables], api, redis)
        moves.append(in_api)
        stored.append(in_redis)
        load.run(api.port, [[table.next_move() for _ in range(80)] for table in tables])
        views += cost(api.port, [[table.view_request()] * 200 for table in tables], api)
    report("CPU for a bare Flask JSON route", f"{median(plain) * 1e6:.0f} µs")
    compare("API CPU for a stored move", moves, plain, 6)
    compare("API CPU for a view, mid-deal", views, plain, 4)
    report("Redis CPU for a stored move", f"{median(stored) * 1e6:.0f} µs")


def fill(redis, matches):
    settings = Settings(redis_url=redis.url)
    writer = Writer(Store(settings), settings)
    redis.client.config_set("appendfsync", "no")
    redis.client.config_set("auto-aof-rewrite-percentage", 0)
    make = maker("death-joker", [PLAYER] * 4, "bench")
    for _ in range(matches):
        writer.commit(*make(None))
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
    report("From a move to a medium bot's first reply", figure, "bar 2")


def clocks(site):
    api, redis = start_api(site)
    site.worker(redis_url=redis.url, think_ms=None)
    api.client.create(seats=[bot("hard")] * 4, options={"target_score": 1_000_000})
    late = []
    for _ in range(20):
        match = api.client.create(turn_seconds=1)
        match.view(after=1, wait=30)
        deadline = datetime.fromisoformat(match.created["match"]["deadline"])
        late.append((time.time() - deadline.timestamp()) * 1000)
        match.send("DELETE", "host")
    figure = f"median {median(late):.0f} ms, most {max(late):.0f} ms"
    report("A deadline's lateness while hard bots play, 20 turns", figure, "bar about 500")


def memory(site):
    api, redis = start_api(site)
    sizes = []
    for _ in range(60):
        table = Table(api.client, auto_deal=False)
        load.run(api.port, [table.deals()])
        keys = redis.client.keys(f"*{table.stored.id}")
        sizes.append(sum(redis.client.memory_usage(key, samples=0) for key in keys) / 1000)
    figure = f"mean {mean(sizes):.0f} KB, most {max(sizes):.0f} KB"
    report("Redis memory for a deal with receipts, 60 deals", figure, "bar 100")


def streams(site):
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    api, _ = start_api(site)
    matches = [api.client.create(seats=[PLAYER] * 4) for _ in range(1250)]
    before, held = api.family()[-1].memory_info().rss, []
    for match in matches:
        for seat in range(4):
            connection = load.connect(api.port)
            token = {"Authorization": f"Bearer {match.tokens[seat]}"}
            connection.request("GET", f"/v1/matches/{match.id}/stream", headers=token)
            held.append(connection.getresponse())
            while not held[-1].readline().startswith(b"data:"):
                pass
    spent = cpu_seconds(api)
    time.sleep(20)  # two heartbeats
    each = (api.family()[-1].memory_info().rss - before) / len(held) / 1000
    assert api.answers()
    report("Memory for each of 5,000 idle streams in one process", f"{each:.1f} KB", "bar 25")
    report("  their CPU", f"{(cpu_seconds(api) - spent) / 20:.1%} of a core")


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
    parts = {part.__name__: part for part in (cpu, growth, reply, clocks, memory, streams, latency)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site:
            parts[name](site)
