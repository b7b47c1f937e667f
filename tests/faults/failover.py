"""Replicas whose link can lag or be cut, and failovers behind one address."""

import socket
import threading
import time
from contextlib import suppress
from queue import SimpleQueue

from tests.faults.proxy import hang_up
from tests.support.servers import eventually


class Link:
    """What a replica connects to in place of its primary."""

    def __init__(self, primary):
        self._target = ("127.0.0.1", primary.port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._sockets, self._delay, self._open = [], 0, True
        threading.Thread(target=self._accept, daemon=True).start()

    def lag(self, seconds):
        self._delay = seconds

    def go_silent(self):
        """Both ends still take the link for open. What is on its way is lost."""
        self._open = False

    def cut(self):
        self._open = False
        hang_up(*self._sockets)

    def mend(self):
        hang_up(*self._sockets)
        self._delay, self._open = 0, True

    def close(self):
        self.cut()
        hang_up(self._listener)
        for each in (self._listener, *self._sockets):
            each.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                replica, _ = self._listener.accept()
                self._sockets.append(replica)
                with suppress(OSError):
                    self._connect(replica) if self._open else hang_up(replica)

    def _connect(self, replica):
        primary = socket.create_connection(self._target)
        self._sockets.append(primary)
        for source, sink in ((primary, replica), (replica, primary)):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            on_the_way, lags = SimpleQueue(), source is primary
            threading.Thread(
                target=self._read, args=(source, on_the_way, lags), daemon=True
            ).start()
            threading.Thread(target=self._write, args=(sink, on_the_way), daemon=True).start()

    def _read(self, source, on_the_way, lags):
        with suppress(OSError):
            while data := source.recv(65536):
                on_the_way.put((time.monotonic() + self._delay * lags, data))
        on_the_way.put((0, b""))

    def _write(self, sink, on_the_way):
        with suppress(OSError):
            while (next_one := on_the_way.get())[1]:
                time.sleep(max(0, next_one[0] - time.monotonic()))
                if self._open:
                    sink.sendall(next_one[1])
        if self._open:
            hang_up(sink)


def start_replica(site, primary, link=None):
    """Returns it once it has the data, on its own disk too."""
    primary.client.config_set("repl-diskless-sync-delay", 0)
    replica = site.start_redis(durable=True)
    # Not on its command line, so that it comes back from a later crash as a primary.
    replica.client.replicaof("127.0.0.1", (link or primary).port)

    def is_ready():
        state, listed = replica.client.info(), primary.client.info("replication").values()
        online = [
            one["port"] for one in listed if isinstance(one, dict) and one["state"] == "online"
        ]
        linked = state["master_link_status"] == "up" and replica.port in online
        # After a full sync, the append-only file is of no use until it has been written anew.
        writing = state["aof_rewrite_in_progress"] or state["aof_rewrite_scheduled"]
        return linked and not writing and state["aof_last_bgrewrite_status"] == "ok"

    eventually(is_ready, 60, "the replica")
    return replica


def fail_over(primary, replica, proxy):
    """The proxy's new connections go to `replica`. Its old ones stay on the demoted `primary`."""
    # Redis holds writes back until the replica has caught up.
    primary.client.execute_command("FAILOVER", "TO", "127.0.0.1", replica.port)
    eventually(lambda: replica.client.info("replication")["role"] == "master", 60, "the failover")
    proxy.point_at(replica)


def promote(replica, proxy):
    """Nobody tells the old primary."""
    replica.client.replicaof("NO", "ONE")
    proxy.point_at(replica)
