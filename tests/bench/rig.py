"""What the service's benchmarks share. Tokens, keys, limits, metrics, logs and syncing are on."""

import sys
import tempfile
from pathlib import Path
from statistics import median

from tests.bench import load
from tests.bench.load import cpu_seconds
from tests.support.servers import ROOT, Process, Site, eventually, free_port

CLIENTS = 8
ROUNDS = 9


def run_parts(*parts):
    """Those named on the command line, or all, each on an installation of its own."""
    named = {part.__name__: part for part in parts}
    for name in sys.argv[1:] or named:
        with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site:
            named[name](site)


def report(name, figure, target=""):
    print(f"{name:<58}{figure:>28}   {target}", flush=True)


def start_api(site, **settings):
    redis = site.start_redis(durable=True)
    api = site.api(redis_url=redis.url, rate_limit=None, **settings)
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


def compare(name, costs, usual, target):
    """Rounds alternate, so the median of their ratios is little moved by other load."""
    ratio = median(this / that for this, that in zip(costs, usual, strict=True))
    report(name, f"{median(costs) * 1e6:.0f} µs, {ratio:.3g} times", f"target {target}")


def bare_route(site):
    """Gives a function that measures its CPU seconds a request."""
    port = free_port()
    bare = start_yardstick(site, "flask", port)
    eventually(lambda: len(bare.family()) > 1)
    return lambda: cost(port, [[("GET", "/")] * 400] * CLIENTS, bare)[0]
