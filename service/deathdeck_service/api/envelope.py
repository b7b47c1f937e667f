"""What surrounds every request: its id, CORS, common headers, the log line and the metrics."""

import os
import re
import time
from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from deathdeck_service.api.metrics import Metrics
from deathdeck_service.logs import log_request

_REQUEST_ID = re.compile(r"[A-Za-z0-9-]{1,64}")
"""With no underscore, a caller's id cannot be one of our tokens."""
_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
_EXPOSED = "Content-Language, Idempotent-Replayed, Location, Retry-After, X-Request-ID"
_PREFLIGHT = [
    ("Access-Control-Allow-Methods", "GET, POST, DELETE"),
    (
        "Access-Control-Allow-Headers",
        "Accept-Language, Authorization, Cache-Control, Content-Type, Idempotency-Key, "
        "Last-Event-ID, X-API-Key, X-Request-ID",
    ),
    ("Access-Control-Max-Age", "7200"),
]


class Envelope:
    """Plain WSGI, which costs much less than Flask's hooks and also wraps Flask's own errors."""

    def __init__(self, app: WSGIApplication, metrics: Metrics, origins: tuple[str, ...]) -> None:
        self._app = app
        self._metrics = metrics
        self._origins = {origin.rstrip("/").lower() for origin in origins}
        vary = "Accept-Language, Origin" if origins else "Accept-Language"
        self._always = [("X-Content-Type-Options", "nosniff"), ("Vary", vary)]

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        started = time.perf_counter()
        request_id = environ.get("HTTP_X_REQUEST_ID", "")
        if not _REQUEST_ID.fullmatch(request_id):
            request_id = os.urandom(8).hex()
        environ["deathdeck.request_id"] = request_id

        def start(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
            headers += [("X-Request-ID", request_id), *self._always]
            if self._origins and "HTTP_ORIGIN" in environ:
                headers += self._cors(environ)
            self._report(environ, int(status[:3]), time.perf_counter() - started)
            return start_response(status, headers, exc_info)

        return self._app(environ, start)

    def _cors(self, environ: WSGIEnvironment) -> list[tuple[str, str]]:
        origin = "*" if "*" in self._origins else environ["HTTP_ORIGIN"]
        if origin not in self._origins:
            return []
        allowed = [("Access-Control-Allow-Origin", origin)]
        if environ["REQUEST_METHOD"] == "OPTIONS":
            return allowed + _PREFLIGHT
        return [*allowed, ("Access-Control-Expose-Headers", _EXPOSED)]

    def _report(self, environ: WSGIEnvironment, status: int, seconds: float) -> None:
        """Paths and queries are never logged: a caller can put anything in them."""
        operation, method = environ.get("deathdeck.operation", "other"), environ["REQUEST_METHOD"]
        held = "deathdeck.held" in environ
        self._metrics.count_request(operation, status, None if held else seconds)
        log_request(
            {
                "request_id": environ["deathdeck.request_id"],
                "method": method if method in _METHODS else "other",
                "operation": operation,
                "status": status,
                "code": environ.get("deathdeck.code"),
                "match_id": environ.get("deathdeck.match_id"),
                "app": environ.get("deathdeck.app"),
                "ms": round(seconds * 1000, 2),
            }
        )
