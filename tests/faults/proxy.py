"""A TCP proxy in front of a test's Redis, which loses chosen calls or their replies."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

LOSE_CALL = "lose the call"
"""The connection closes, and Redis never hears of the call."""
LOSE_REPLY = "lose the reply"
"""Redis carries out the call, and then the connection closes."""
GO_SILENT = "go silent"
"""Redis carries out the call, and the caller waits until it gives up."""


def is_commit(call):
    return b"EVAL" in call[:20] and b":log:" in call


@dataclass
class Trap:
    catches: Callable[[bytes], bool]
    how: str
    times: float = 1
    sprung: int = 0


class Proxy:
    """A call is whatever a client sends between two replies: one command, or a pipeline."""

    def __init__(self, redis, host="127.0.0.1"):
        self.point_at(redis)
        self._listener = socket.create_server((host, 0))
        self._lock = threading.Lock()
        self._lines = set()
        self.url = f"redis://{host}:{self._listener.getsockname()[1]}"
        self.trap = None
        self.heard = None
        """Set it to a list to collect the calls."""
        threading.Thread(target=self._accept, daemon=True).start()

    def point_at(self, redis):
        """Connections that are open stay where they are."""
        self._target = ("127.0.0.1", redis.port)

    def close(self):
        hang_up(self._listener)
        self._listener.close()
        self.cut_all()

    def cut_all(self):
        for line in list(self._lines):
            hang_up(line.client, line.server)

    def judge(self, call):
        """How to fail this call, or None to let it through."""
        with self._lock:
            trap, heard = self.trap, self.heard
            if heard is not None:
                heard.append(call)
            if trap and trap.sprung < trap.times and trap.catches(call):
                trap.sprung += 1
                return trap.how
            return None

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._serve, args=(client,), daemon=True).start()

    def _serve(self, client):
        with suppress(OSError), client, socket.create_connection(self._target) as server:
            line = _Line(client, server)
            self._lines.add(line)
            replies = threading.Thread(target=line.carry_replies, daemon=True)
            replies.start()
            line.carry_calls(self.judge)
            replies.join()
            self._lines.remove(line)


class _Line:
    def __init__(self, client, server):
        self.client, self.server = client, server
        self._answered, self._verdict = True, None
        for end in (client, server):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def carry_calls(self, judge):
        with suppress(OSError):
            while sent := self.client.recv(65536):
                if self._answered:
                    self._answered, self._verdict = False, judge(sent)
                if self._verdict == LOSE_CALL:
                    break
                self.server.sendall(sent)
        hang_up(self.client, self.server)

    def carry_replies(self):
        with suppress(OSError):
            while (reply := self.server.recv(65536)) and self._verdict != LOSE_REPLY:
                if self._verdict != GO_SILENT:
                    self._answered = True
                    self.client.sendall(reply)
        hang_up(self.client, self.server)


def hang_up(*sockets):
    for end in sockets:
        with suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)
