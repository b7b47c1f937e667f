"""Server-sent events, and the tickets that let a browser open them."""

import re
from collections.abc import Iterator

import orjson
from flask import Response
from flask_smorest import Blueprint  # type: ignore[import-untyped]

from deathdeck.reading import Json, require
from deathdeck_service.api.call import Call
from deathdeck_service.api.contract import EVENT_STREAM, header
from deathdeck_service.api.operation import Operation
from deathdeck_service.api.schemas import matches as shapes
from deathdeck_service.clock import now_ms
from deathdeck_service.language import choose_language
from deathdeck_service.matches import history, tokens
from deathdeck_service.matches.hosted import found
from deathdeck_service.matches.views import show
from deathdeck_service.problems import Problem
from deathdeck_service.store.connection import REDIS_ERRORS

blueprint = Blueprint(
    "streams", __name__, url_prefix="/v1/matches", description="Following a match as it happens."
)
_RESUME = header("Last-Event-ID", "Start after this version.", pattern="^[0-9]{0,10}$")
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")


@Operation(blueprint, "POST", "/<match_id>/tickets", "createTicket", "token", shapes.Ticket)
def create_ticket(call: Call) -> Json:
    """Get a ticket for the stream

    A browser's `EventSource` cannot send a token, so it sends this instead. The ticket sees what
    the token sees, and stops working when the token does.
    """
    call.open_match()
    expires = now_ms() // 1000 + tokens.TICKET_SECONDS
    ticket = tokens.new_ticket(call.match_id, call.token_hash, expires)
    return {"ticket": ticket, "expires_in": tokens.TICKET_SECONDS}


@Operation(
    blueprint,
    "GET",
    "/<match_id>/stream",
    "streamMatch",
    "token or ticket",
    EVENT_STREAM,
    query=shapes.StreamQuery,
    parameters=(_RESUME,),
)
def stream_match(call: Call) -> Response:
    """Follow the match as server-sent events

    One message a version: `id` is the version, and `data` a `StreamMessage`. With no version to
    start after, the first message has the current view and no events. Comment lines are
    heartbeats. The stream ends when the server stops, the match is deleted or the token is
    replaced; connect again with the last `id`.
    """
    resume = call.environ.get("HTTP_LAST_EVENT_ID", "")
    require(re.fullmatch("[0-9]{0,10}", resume), "/Last-Event-ID", "Must be a version.")
    hosted = found(call.services.store.matches.load(call.match_id)[0])
    if not call.token:
        hashes, now = hosted.token_hashes(), now_ms() // 1000
        call.token_hash = tokens.ticket_holder(call.ticket, hosted.id, hashes, now) or ""
    hosted.role_of(call.token_hash)
    if "language" in call.query:
        call.language = choose_language(call.query["language"])
    stream = _Stream(call, int(resume) if resume else call.query.get("after"))
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    headers["Content-Language"] = call.language
    return Response(stream, headers=headers, mimetype="text/event-stream", direct_passthrough=True)


class _Stream:
    """Holds only a cursor while it waits. Whatever it sends is read from the stored log."""

    def __init__(self, call: Call, after: int | None) -> None:
        self._call = call
        self._sent = after
        self._waiter = call.services.store.news.join(call.match_id)
        call.services.metrics.streams.inc()

    def close(self) -> None:
        self._waiter.close()
        self._call.services.metrics.streams.dec()

    def __iter__(self) -> Iterator[bytes]:
        parts = self._call.services
        yield b": connected\n\n"
        behind = True
        while not parts.store.news.closing:
            try:
                # Looking at each heartbeat also finds a match that has expired.
                behind = behind or parts.store.matches.version(self._call.match_id) != self._sent
                while behind:
                    burst, behind = self._next_burst()
                    yield burst
                    yield (burst := b"")  # or we, and gunicorn, would hold it while we wait
                pause = parts.settings.heartbeat_seconds
            except Problem:
                return
            except REDIS_ERRORS:
                pause, behind = 1, True
            if self._waiter.wait(pause):
                behind = True
            else:
                yield b": heartbeat\n\n"

    def _next_burst(self) -> tuple[bytes, bool]:
        """Also says whether more is to come. The token is checked anew each time."""
        call = self._call
        hosted, role = call.open_match()
        if self._sent is None or self._sent > hosted.version:
            # A cursor from the future means that a failover lost changes: start the reader afresh.
            first, versions = hosted.version, [list[Json]()]
        else:
            store, first = call.services.store.matches, self._sent + 1
            versions = history.events_after(store, hosted, role, self._sent, call.language)
        messages: list[Json] = [{"events": events} for events in versions]
        self._sent = first + len(messages) - 1
        if messages and self._sent == hosted.version:
            messages[-1]["view"] = show(hosted, role, now_ms(), [])
        burst = b"".join(_message(version, data) for version, data in enumerate(messages, first))
        return burst, self._sent < hosted.version


def _message(version: int, data: Json) -> bytes:
    # Some clients split lines at these as well, and a name can hold them.
    line = _LINE_BREAKS.sub(lambda at: f"\\u{ord(at[0]):04x}", orjson.dumps(data).decode())
    return f"id: {version}\ndata: {line}\n\n".encode()
