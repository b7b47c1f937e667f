"""What streams cost. Name parts to run only those: `python -m tests.bench.streams idle`."""

import resource
import selectors
import socket
import time
from statistics import median

from tests.bench import load
from tests.bench.load import Table, cpu_seconds
from tests.bench.rig import CLIENTS, ROUNDS, bare_route, compare, report, run_parts, start_api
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
    plain, watched, unwatched = [], [], []
    for _ in range(ROUNDS):
        plain.append(bare())
        watched.append(_tell(writer, reader, table, readers, 40) / len(readers))
        scripts = [Table(writer.client).deals() for _ in range(CLIENTS)]
        before = cpu_seconds(reader)
        moves = len(load.run(writer.port, scripts))
        unwatched.append((cpu_seconds(reader) - before) / moves)
    readers.close()
    report("CPU for a bare Flask JSON route", f"{median(plain) * 1e6:.0f} µs")
    compare("Telling one of 200 watchers of a move", watched, plain, 0.25)
    compare("A move, in a process with no reader of its match", unwatched, plain, 0.03)


def _fill(api, readers, count):
    while len(readers) < count:
        match = api.client.create(seats=[PLAYER] * 4)
        for seat in range(4):
            readers.follow(api.port, match, seat)


def idle(site):
    most = min(20_000, _MOST_FILES - 1500)
    (api, _), readers = (
        start_api(site, max_waiters=most + 100, max_waiters_per_app=most + 100),
        Readers(),
    )
    before = api.family()[-1].memory_info().rss
    for count, target in ((5000, "target 5%"), (most, "")):
        _fill(api, readers, count)
        time.sleep(3)
        spent, started = cpu_seconds(api), time.monotonic()
        time.sleep(20)
        share = (cpu_seconds(api) - spent) / (time.monotonic() - started)
        each = (api.family()[-1].memory_info().rss - before) / len(readers) / 1000
        report(f"CPU for {len(readers):,} idle streams", f"{share:.1%} of a core", target)
        report("  memory for each", f"{each:.1f} KB", "target 25")
    seconds = load.run(api.port, [Table(api.client).deals(3)])
    report("  a move among them", load.spread(seconds))
    readers.close()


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
    run_parts(telling, idle, popular)
