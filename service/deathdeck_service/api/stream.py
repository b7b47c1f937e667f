"""One reader's server-sent events. It outlives its request, so it uses none of Flask's globals."""

import re
import time
from collections.abc import Iterator
from typing import NotRequired, TypedDict

import orjson

from deathdeck import Event
from deathdeck_service.api.context import Caller
from deathdeck_service.api.services import Services
from deathdeck_service.clock import now_ms
from deathdeck_service.matches import history
from deathdeck_service.matches.stored import restore_or_404
from deathdeck_service.matches.views import MatchView, show
from deathdeck_service.problems import Problem
from deathdeck_service.store.connection import REDIS_ERRORS

_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")
_LOOK_SECONDS = 10
"""How often an idle stream asks Redis, which also finds a match that has expired."""


class Message(TypedDict):
    events: list[Event]
    view: NotRequired[MatchView]


class Stream:
    """Holds only a cursor while it waits. Whatever it sends is read from the stored log."""

    def __init__(self, parts: Services, match_id: str, caller: Caller, after: int | None) -> None:
        self._parts = parts
        self._match_id = match_id
        self._caller = caller
        self._sent = after
        self._waiter = parts.store.pubsub.join(match_id)
        parts.metrics.streams.inc()

    def close(self) -> None:
        self._waiter.close()
        self._parts.metrics.streams.dec()

    def __iter__(self) -> Iterator[bytes]:
        store = self._parts.store
        yield b": connected\n\n"
        behind, look_at = True, 0.0
        while not store.pubsub.closing:
            try:
                if time.monotonic() >= look_at:
                    behind = behind or store.matches.version(self._match_id) != self._sent
                    look_at = time.monotonic() + _LOOK_SECONDS
                while behind:
                    burst, behind = self._next_burst()
                    yield burst
                    yield (burst := b"")  # or we, and gunicorn, would hold it while we wait
                pause = self._parts.settings.heartbeat_seconds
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
        store, caller = self._parts.store.matches, self._caller
        hosted = restore_or_404(store.load(self._match_id))
        if caller.host_key and not self._parts.keys.recognise(caller.host_key):
            raise Problem("unauthorized", "That key has been revoked.")
        role = hosted.role_of(hosted.token_hash_for(caller.credential))
        if self._sent is None or self._sent > hosted.version:
            # A cursor from the future means that a failover lost changes: start the reader afresh.
            first, versions = hosted.version, [list[Event]()]
        else:
            first = self._sent + 1
            versions = history.events_after(store, hosted, role, self._sent, caller.language)
        messages: list[Message] = [{"events": events} for events in versions]
        self._sent = first + len(messages) - 1
        if messages and self._sent == hosted.version:
            messages[-1]["view"] = show(hosted, role, now_ms(), [])
        burst = b"".join(_write(version, data) for version, data in enumerate(messages, first))
        return burst, self._sent < hosted.version


def _write(version: int, data: Message) -> bytes:
    # Some clients split lines at these as well, and a name can hold them.
    line = _LINE_BREAKS.sub(lambda at: f"\\u{ord(at[0]):04x}", orjson.dumps(data).decode())
    return f"id: {version}\ndata: {line}\n\n".encode()
