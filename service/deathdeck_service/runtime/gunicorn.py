"""Runs the API under gunicorn's gevent workers.

The application is imported only inside a worker, after gevent has patched the standard library.
"""

import dataclasses
import gc
import os
import re
import resource
import socket
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from shutil import rmtree
from typing import Any

import gevent  # type: ignore[import-untyped]
import orjson
from gunicorn import util  # type: ignore[import-untyped]
from gunicorn.app.base import BaseApplication  # type: ignore[import-untyped]
from gunicorn.glogging import Logger  # type: ignore[import-untyped]
from gunicorn.http import errors  # type: ignore[import-untyped]
from gunicorn.workers.ggevent import GeventWorker  # type: ignore[import-untyped]

from deathdeck_service import logs
from deathdeck_service.problems import IN_UTF_8, PROBLEM_JSON, problem_document
from deathdeck_service.runtime.supervisor import inherited_settings
from deathdeck_service.settings import Settings

_SPARE_CONNECTIONS = 2000
"""Kept beyond the waiters, so that moves and health checks always find room."""
_SPARE_FILES = 200
_DISCARD_BYTES = 32 << 20
_DISCARD_SECONDS = 10
_SLOW_CLIENT_SECONDS = 75
"""For an idle connection, a stalled body or a stalled reader; longer than proxies keep theirs."""
_HAS_JSON = re.compile(rb"(?s)HTTP/1.1 20[01] .*?\nContent-Type: application/json")
_UNREADABLE = (
    (errors.LimitRequestLine, (HTTPStatus.REQUEST_URI_TOO_LONG, "too_large")),
    (errors.LimitRequestHeaders, (HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, "too_large")),
    (errors.ExpectationFailed, (HTTPStatus.EXPECTATION_FAILED, "bad_request")),
    (errors.UnsupportedTransferCoding, (HTTPStatus.NOT_IMPLEMENTED, "bad_request")),
    (errors.ParseException, (HTTPStatus.BAD_REQUEST, "bad_request")),
    (BaseException, (HTTPStatus.INTERNAL_SERVER_ERROR, "internal_error")),
)


class _HeadWithBody:
    """A socket for one answer. gunicorn would send its head and its body in a packet each."""

    def __init__(self, sock: socket.socket) -> None:
        self._sock = sock
        self._head: bytes | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._sock, name)

    def sendall(self, data: bytes) -> None:
        if self._head is None and _HAS_JSON.match(data):
            self._head = data
        else:
            head, self._head = self._head or b"", b""
            self._sock.sendall(head + data)


class Worker(GeventWorker):  # type: ignore[misc]
    """On SIGTERM, ends streams, long polls and idle connections instead of waiting for them."""

    def init_process(self) -> None:
        self._idle: set[Any] = set()
        gevent.config.track_greenlet_tree = False  # a debugging aid, paid for by every stream
        super().init_process()

    def handle(self, listener: Any, client: Any, addr: Any) -> None:
        try:
            super().handle(listener, client, addr)
        finally:
            self._idle.discard(client)

    def handle_request(self, listener_name: Any, req: Any, sock: Any, addr: Any) -> None:
        self._idle.discard(sock)
        sock.settimeout(_SLOW_CLIENT_SECONDS + 1)
        try:
            sender = sock if req.method == "HEAD" else _HeadWithBody(sock)
            super().handle_request(listener_name, req, sender, addr)
        except TimeoutError:
            raise StopIteration from None
        finally:
            if req.method in ("POST", "PATCH"):
                _discard_the_rest(req.body)
        self._idle.add(sock)

    def handle_error(self, req: Any, client: Any, addr: Any, exc: BaseException) -> None:
        """gunicorn would answer in HTML, and log the line that it could not read."""
        status, code = next(answer for kind, answer in _UNREADABLE if isinstance(exc, kind))
        if code == "internal_error":
            logs.logger.error("a request failed", exc_info=exc)
        else:
            logs.warn("a request could not be read", exc)
        with suppress(OSError):
            util.write_nonblock(
                client, _raw_problem(status, code, cors=bool(self.app.settings.cors_origins))
            )

    def handle_exit(self, sig: Any, frame: Any) -> None:
        super().handle_exit(sig, frame)
        gevent.get_hub().loop.run_callback_threadsafe(gevent.spawn, self._wind_down)

    def _wind_down(self) -> None:
        self.app.end_waiters()
        # A busy client has had "Connection: close" by now; only the truly idle are left.
        for _ in range(20):
            gevent.sleep(0.3)
            for sock in list(self._idle):
                # Through a copy, or gevent would raise an error in the reader, not end its input.
                with suppress(OSError), sock.dup() as copy:
                    copy.shutdown(socket.SHUT_RD)


def _discard_the_rest(body: Any) -> None:
    """Closing with a refused body unread resets the connection, and the client loses our answer."""
    until = time.monotonic() + _DISCARD_SECONDS
    with suppress(Exception):  # gunicorn has many kinds, and meets the fault again by itself
        for _ in range(_DISCARD_BYTES >> 16):
            if not body.read(1 << 16) or time.monotonic() > until:
                return
            gevent.sleep()


def _raw_problem(status: HTTPStatus, code: str, *, cors: bool) -> bytes:
    detail = f"The request was refused: {status.phrase}."
    body = orjson.dumps(problem_document(status.value, code, detail))
    head = [
        f"HTTP/1.1 {status.value} {status.phrase}",
        "Connection: close",
        f"Content-Type: {PROBLEM_JSON}{IN_UTF_8}",
        f"Content-Length: {len(body)}",
    ]
    if cors:  # the request's Origin was not read, and this answer tells nobody anything
        head.append("Access-Control-Allow-Origin: *")
    return "\r\n".join([*head, "", ""]).encode() + body


class _Log(Logger):  # type: ignore[misc]
    def setup(self, cfg: Any) -> None:
        """Logging is already set up."""
        self.error_log.propagate = True
        self.loglevel = self.error_log.getEffectiveLevel()


class _Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: Settings, options: dict[str, object]) -> None:
        self.settings = settings
        self._options = options
        self.end_waiters: Callable[[], None] = lambda: None
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        gc.set_threshold(10_000)  # at the usual 700, the requests in flight alone set it off
        from deathdeck_service.api.app import create_app
        from deathdeck_service.store import Store

        app = create_app(self.settings, Store(self.settings))
        app.extensions["deathdeck"].start()
        self.end_waiters = app.extensions["deathdeck"].stop
        gc.freeze()  # what is loaded by now lives for good, so the collector need not visit it
        return app


def _room_for(connections: int) -> int:
    """Raises the limit on open files as far as it is needed and allowed."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = connections + _SPARE_FILES
    wanted = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    return min(connections, resource.getrlimit(resource.RLIMIT_NOFILE)[0] - _SPARE_FILES)


def gunicorn_options(listener_fd: int, processes: int, connections: int) -> dict[str, object]:
    return {
        "bind": f"fd://{listener_fd}",
        "workers": processes,
        "worker_class": Worker,
        "worker_connections": connections,
        "keepalive": _SLOW_CLIENT_SECONDS,
        "graceful_timeout": 5,
        "sendfile": False,  # it would go round `_HeadWithBody`
        "logger_class": _Log,
        "control_socket_disable": True,
        # Otherwise any local caller could steer routing with headers such as SCRIPT_NAME.
        "forwarded_allow_ips": "",
    }


def run(settings: Settings, listener_fd: int) -> None:
    logs.configure(settings.log_level)
    connections = _room_for(settings.max_waiters + _SPARE_CONNECTIONS)
    if connections < settings.max_waiters + _SPARE_CONNECTIONS:
        waiters = min(settings.max_waiters, connections * 3 // 4)
        logs.warn("the limit on open files lowers the cap on waiters", max_waiters=waiters)
        settings = dataclasses.replace(settings, max_waiters=waiters)
    metrics = os.environ["PROMETHEUS_MULTIPROC_DIR"] = tempfile.mkdtemp(prefix="deathdeck-metrics-")

    def forget_gauges(server: Any, worker: Any) -> None:
        # What prometheus_client's mark_process_dead does; importing it here would precede gevent.
        Path(metrics, f"gauge_livesum_{worker.pid}.db").unlink(missing_ok=True)

    hooks = {"child_exit": forget_gauges, "on_exit": lambda server: rmtree(metrics, True)}
    options = gunicorn_options(listener_fd, settings.api_processes, connections)
    _Server(settings, options | hooks).run()


if __name__ == "__main__":
    run(inherited_settings(), int(sys.argv[1]))
