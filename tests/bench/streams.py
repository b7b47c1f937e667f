"""What streams cost. Name parts to run only those: `python -m tests.bench.streams idle`."""

import multiprocessing
import resource
import selectors
import socket
import time
from contextlib import ExitStack, contextmanager
from statistics import median

from tests.bench import load
from tests.bench.load import Table, cpu_seconds
from tests.bench.rig import CLIENTS, ROUNDS, bare_route, compare, cost, report, run_parts, start_api
from tests.support.client import PLAYER

_MOST_FILES = resource.getrlimit(resource.RLIMIT_NOFILE)[1]


class Readers:
    """Many streams on bare sockets."""

    def __init__(self):
        self._sockets = selectors.DefaultSelector()

    def follow(self, port, match, who="watch", version=1):
        reader = socket.create_connection(("127.0.0.1", port))
        head = f"Host: bench\r\nAuthorization: Bearer {match.tokens[who]}"
        reader.sendall(f"GET /v1/matches/{match.id}/stream HTTP/1.1\r\n{head}\r\n\r\n".encode())
        heard = b""
        while b"id: %d\n" % version not in heard:
            heard += reader.recv(65536)
            assert heard.startswith(b"HTTP/1.1 200"), heard
        self._sockets.register(reader, selectors.EVENT_READ)

    def __len__(self):
        return len(self._sockets.get_map())

    def hear(self, version, readers):
        """Returns once that many have been sent it."""
        while readers:
            ready = self._sockets.select(30)
            assert ready, "the streams have stalled"
            readers -= sum(b"id: %d\n" % version in key.fileobj.recv(65536) for key, _ in ready)

    def close(self):
        for key in self._sockets.get_map().values():
            key.fileobj.close()


def _tell(writer, reader, table, readers, moves):
    """The reader's CPU seconds for each move, which is heard before the next is made."""
    connection, before = load.connect(writer.port), cpu_seconds(reader)
    for _ in range(moves):
        load.send(connection, table.next_move())
        readers.hear(table.version, len(readers))
    return (cpu_seconds(reader) - before) / moves


def telling(site):
    (writer, redis), bare = start_api(site), bare_route(site)
    reader, table, readers = site.api(redis_url=redis.url), Table(writer.client), Readers()
    for _ in range(200):
        readers.follow(reader.port, table.stored)
    bystander, others = site.api(redis_url=redis.url), Readers()
    others.follow(bystander.port, writer.client.create())
    plain, watched, unwatched = [], [], []
    for _ in range(ROUNDS):
        plain.append(bare())
        watched.append(_tell(writer, reader, table, readers, 40) / len(readers))
        scripts = [Table(writer.client).deals() for _ in range(CLIENTS)]
        unwatched += cost(writer.port, scripts, bystander)
    readers.close()
    report("CPU for a bare Flask JSON route", f"{median(plain) * 1e6:.0f} µs")
    compare("Telling one of 200 watchers of a move", watched, plain, 0.25)
    compare("A move, in a process with no reader of its match", unwatched, plain, 0.03)


def _hold(api, count, filled):
    readers = Readers()
    while len(readers) < count:
        match = api.client.create(seats=[PLAYER] * 4)
        for seat in range(4):
            readers.follow(api.port, match, seat)
    filled.set()
    time.sleep(600)


@contextmanager
def _idle_streams(api, count):
    """Four to a match, held by a process of their own, since one may have few open files."""
    forks = multiprocessing.get_context("fork")
    filled = forks.Event()
    holder = forks.Process(target=_hold, args=(api, count, filled))
    holder.start()
    try:
        assert filled.wait(300)
        yield
    finally:
        holder.kill()


def _report_idle(site, processes, each, target):
    room = {"max_waiters_per_app": each}
    first, redis = start_api(site, **room)
    apis = [first, *(site.api(redis_url=redis.url, **room) for _ in range(processes - 1))]
    for api in apis:
        api.client = api.client.with_key(first.client.api_key)

    def memory():
        return sum(api.family()[-1].memory_info().rss for api in apis)

    before, count = memory(), processes * each
    with ExitStack() as held:
        for api in apis:
            held.enter_context(_idle_streams(api, each))
        time.sleep(3)
        spent, started = sum(map(cpu_seconds, apis)), time.monotonic()
        time.sleep(20)
        share = (sum(map(cpu_seconds, apis)) - spent) / (time.monotonic() - started)
        name = f"CPU for {count:,} idle streams, {each:,} to a process"
        report(name, f"{share:.1%} of a core", target)
        report("  memory for each", f"{(memory() - before) / count / 1000:.1f} KB", "target 25")
        with load.meanwhile(first.port, Table(first.client).next_move) as waits:
            time.sleep(10)
        report("  a move among them", load.spread(waits))


def idle(site):
    _report_idle(site, 1, 5000, "target 5%")


def many(site):
    _report_idle(site, 2, 10_000, "")


def popular(site):
    (api, _), readers = start_api(site), Readers()
    table, other = Table(api.client), Table(api.client)
    for _ in range(5000):
        readers.follow(api.port, table.stored)
    with load.meanwhile(api.port, other.next_move) as waits:
        spent = _tell(api, api, table, readers, 20)
    report("CPU for a move with 5,000 watchers", f"{spent:.2f} s")
    report("  another match's moves meanwhile", load.spread(waits))
    readers.close()


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_NOFILE, (_MOST_FILES, _MOST_FILES))
    run_parts(telling, idle, many, popular)
