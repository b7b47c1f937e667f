"""A light HTTP client, and seeded matches whose moves are worked out before the clock starts."""

import http.client
import itertools
import json
import random
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from deathdeck import Match
from tests.support.client import PLAYER, some_move

_seeds = itertools.count()
_ENDLESS = {"target_score": 1_000_000}


def connect(port):
    return http.client.HTTPConnection("127.0.0.1", port, timeout=60)


def send(connection, request):
    connection.request(*request)
    response = connection.getresponse()
    answer = response.read()
    assert response.status in (200, 201), answer
    return answer


def run(port, scripts):
    """Send each list of requests in order, on a connection of its own. Returns the latencies."""

    def follow(script):
        connection, seconds = connect(port), []
        for request in script:
            started = time.perf_counter()
            send(connection, request)
            seconds.append(time.perf_counter() - started)
        connection.close()
        return seconds

    with ThreadPoolExecutor(len(scripts)) as pool:
        return list(itertools.chain.from_iterable(pool.map(follow, scripts)))


@contextmanager
def looping(*chores):
    """Does each chore again and again, on a thread of its own."""
    done = threading.Event()

    def loop(chore):
        while not done.is_set():
            chore()

    with ThreadPoolExecutor(len(chores) or 1) as pool:
        loops = [pool.submit(loop, chore) for chore in chores]
        try:
            yield
        finally:
            done.set()
        for one in loops:
            one.result()


@contextmanager
def meanwhile(port, next_request):
    """Sends a request every 20 ms, and gives the list of their latencies."""
    connection, seconds = connect(port), []

    def probe():
        request, started = next_request(), time.perf_counter()
        send(connection, request)
        seconds.append(time.perf_counter() - started)
        time.sleep(0.02)

    with looping(probe):
        yield seconds


def spread(seconds):
    return f"median {median(seconds) * 1000:.0f} ms, most {max(seconds) * 1000:.0f} ms"


def cpu_seconds(server):
    """Of a process and its children. Linux's scheduler counts in nanoseconds, not in ticks."""
    tasks = (task for one in server.family() for task in Path(f"/proc/{one.pid}/task").iterdir())
    return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9


def move_request(match, seat, move, version):
    headers = {
        "Authorization": f"Bearer {match.tokens[seat]}",
        "Content-Type": "application/json",
        "Idempotency-Key": str(uuid.uuid4()),
    }
    body = json.dumps({"move": move, "version": version}).encode()
    return "POST", f"/v1/matches/{match.id}/moves", body, headers


class Table:
    """A stored match of four-seat Death Joker, and a twin in memory that supplies its moves."""

    def __init__(self, client, **fields):
        seed = f"bench {next(_seeds)}"
        self.stored = client.create(seats=[PLAYER] * 4, seed=seed, options=_ENDLESS, **fields)
        self.twin, self.version = Match("death-joker", 4, _ENDLESS, seed=seed), 1
        self.twin.deal()
        self._random = random.Random(seed)

    def next_move(self):
        seat = self.twin.turn
        move = some_move(self.twin.view(seat), self._random)
        request = move_request(self.stored, seat, move, self.version)
        self.twin.play(seat, move)
        self.version += 1
        if self.twin.status == "between_deals":
            self.twin.deal()
        return request

    def deals(self, count=1):
        last = self.twin.deal_number + count
        return [self.next_move() for _ in iter(lambda: self.twin.deal_number < last, False)]

    def view_request(self):
        headers = {"Authorization": f"Bearer {self.stored.tokens[self.twin.turn]}"}
        return "GET", f"/v1/matches/{self.stored.id}", None, headers
