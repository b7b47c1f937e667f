"""gunicorn's gevent worker, with a graceful stop and with errors as problem+json."""

import socket
import time
from contextlib import suppress
from http import HTTPStatus
from typing import Any

import gevent  # type: ignore[import-untyped]
import orjson
from gunicorn import util  # type: ignore[import-untyped]
from gunicorn.http import errors  # type: ignore[import-untyped]
from gunicorn.workers.ggevent import GeventWorker  # type: ignore[import-untyped]

from deathdeck_service import logs
from deathdeck_service.problems import IN_UTF_8, PROBLEM_JSON, problem_document

_DISCARD_BYTES = 32 << 20
_DISCARD_SECONDS = 10
SLOW_CLIENT_SECONDS = 75
"""For an idle connection, a stalled body or a stalled reader; longer than proxies keep theirs."""
_UNREADABLE = (
    (errors.LimitRequestLine, (HTTPStatus.REQUEST_URI_TOO_LONG, "too_large")),
    (errors.LimitRequestHeaders, (HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, "too_large")),
    (errors.ExpectationFailed, (HTTPStatus.EXPECTATION_FAILED, "bad_request")),
    (errors.UnsupportedTransferCoding, (HTTPStatus.NOT_IMPLEMENTED, "bad_request")),
    (errors.ParseException, (HTTPStatus.BAD_REQUEST, "bad_request")),
    (BaseException, (HTTPStatus.INTERNAL_SERVER_ERROR, "internal_error")),
)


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
        sock.settimeout(SLOW_CLIENT_SECONDS + 1)
        try:
            super().handle_request(listener_name, req, sock, addr)
        except TimeoutError:
            raise StopIteration from None
        finally:
            if req.method in ("POST", "PUT", "PATCH"):
                _discard_body(req.body)
        self._idle.add(sock)

    def handle_error(self, req: Any, client: Any, addr: Any, exc: BaseException) -> None:
        """Responds with problem+json. gunicorn would send HTML, and log the unreadable line."""
        status, code = next(response for kind, response in _UNREADABLE if isinstance(exc, kind))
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
        gevent.get_hub().loop.run_callback_threadsafe(gevent.spawn, self._drain)

    def _drain(self) -> None:
        self.app.end_waiters()
        # A busy client has had "Connection: close" by now; only the truly idle are left.
        for _ in range(20):
            gevent.sleep(0.3)
            for sock in list(self._idle):
                # Through a copy, or gevent would raise an error in the reader, not end its input.
                with suppress(OSError), sock.dup() as copy:
                    copy.shutdown(socket.SHUT_RD)


def _discard_body(body: Any) -> None:
    """Reads what is left of a body. Closing with it unread would reset the connection."""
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
    if cors:  # the request's Origin was not read, and this response reveals nothing
        head.append("Access-Control-Allow-Origin: *")
    return "\r\n".join([*head, "", ""]).encode() + body
