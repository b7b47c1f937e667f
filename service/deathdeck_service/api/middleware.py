"""What surrounds every request: its id, common headers, CORS, the log line and the metrics."""

import os
import re
import time
from http import HTTPStatus

from flask import Flask, Response
from flask_cors import CORS

from deathdeck_service.api.context import Caller
from deathdeck_service.api.metrics import Metrics
from deathdeck_service.api.unproxied import this_g, this_request
from deathdeck_service.logs import log_request
from deathdeck_service.store.pool import request_arrived_at

_REQUEST_ID = re.compile(r"[A-Za-z0-9-]{1,64}")
"""With no underscore, a caller's id cannot be one of our tokens."""
_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
_EXPOSED = ("Content-Language", "Idempotent-Replayed", "Location", "Retry-After", "X-Request-ID")


def allow_origins(app: Flask, origins: tuple[str, ...]) -> None:
    """Enables CORS. Origins are written as browsers send them: with no slash or default port."""
    as_sent = [
        re.sub(r"(?i)^(https://.*):443$|^(http://.*):80$", r"\1\2", o.rstrip("/")) for o in origins
    ]
    # Flask-CORS would take an IPv6 address in brackets for a regular expression.
    exactly = [re.compile(re.escape(origin) + "$", re.IGNORECASE) for origin in as_sent]
    CORS(
        app,
        origins="*" if "*" in origins else exactly,
        send_wildcard="*" in origins,
        always_send=False,
        allow_headers="*",  # tracers and frameworks add their own
        expose_headers=_EXPOSED,
        max_age=7200,
        vary_header=False,  # it must be on the responses to other origins too
    )


class Middleware:
    def __init__(self, metrics: Metrics, operations: dict[str, str], *, cors: bool) -> None:
        self._metrics = metrics
        self._operations = operations
        """Each operation's id, by its endpoint."""
        self._vary = "Accept-Language, Origin" if cors else "Accept-Language"

    def begin(self) -> None:
        sent = this_request().headers.get("X-Request-ID", "")
        request_id = sent if _REQUEST_ID.fullmatch(sent) else os.urandom(8).hex()
        started = time.perf_counter()
        request_arrived_at.set(started)
        vars(this_g()).update(started=started, request_id=request_id)

    def finish(self, response: Response) -> Response:
        """Adds headers, and counts and logs the request. Its path and query could hold secrets."""
        request = this_request()
        method, status, headers = request.method, response.status_code, response.headers
        attributes = vars(this_g())
        operation = self._operations.get(str(request.endpoint)) if method != "OPTIONS" else None
        caller: Caller | None = attributes.get("caller")
        request_id, seconds = attributes["request_id"], time.perf_counter() - attributes["started"]

        headers.add("X-Request-ID", request_id)
        headers.add("X-Content-Type-Options", "nosniff")
        headers.add("Vary", self._vary)
        if operation and status < HTTPStatus.BAD_REQUEST:
            headers.add("Cache-Control", "no-store")
            headers.add("Content-Language", caller.language if caller else "en")
        if caller and caller.repeated:
            headers.add("Idempotent-Replayed", "true")
        if status == HTTPStatus.NO_CONTENT:
            headers.remove("Content-Type")

        self._metrics.count_request(
            operation or "other", status, None if "long_poll" in attributes else seconds
        )
        log_request(
            {
                "request_id": request_id,
                "method": method if method in _METHODS else "other",
                "operation": operation or "other",
                "status": status,
                "code": attributes.get("code"),
                "match_id": attributes.get("match_id"),
                "app": caller and caller.app,
                "ms": round(seconds * 1000, 2),
            }
        )
        return response
