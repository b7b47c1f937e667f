"""A player's server-sent events. It outlives its request, so it uses none of Flask's globals."""

import time
from collections.abc import Iterator
from contextlib import suppress

import orjson

from deathdeck_service.api.context import Caller
from deathdeck_service.api.services import Services
from deathdeck_service.matches.waiters import Waiter
from deathdeck_service.models.codec import Damaged
from deathdeck_service.models.players import Profile
from deathdeck_service.problems import Problem
from deathdeck_service.store import Store
from deathdeck_service.store.errors import REDIS_ERRORS

_PROGRAM_SECONDS = 20
"""How often a program's stream marks it as listening."""


def mark_listening(store: Store, player: Profile) -> None:
    if player.kind == "program":
        with suppress(*REDIS_ERRORS):  # its own events can be read without it
            store.players.mark_listening(player)


class PlayerStream:
    def __init__(
        self, services: Services, waiter: Waiter, caller: Caller, player: Profile, after: int | None
    ) -> None:
        self._services, self._waiter, self._caller, self._player = services, waiter, caller, player
        self._sent = after
        self._marked_at = float("-inf")
        services.metrics.streams.inc()

    def close(self) -> None:
        self._waiter.close()
        self._services.metrics.streams.dec()

    def __iter__(self) -> Iterator[bytes]:
        waiter, behind = self._waiter, True
        # An open stream keeps its player from expiring, and a program among those who listen.
        pause = self._services.identity.seen_every_seconds
        pause = min(pause, _PROGRAM_SECONDS) if self._player.kind == "program" else pause
        waiter.enable_heartbeats()
        yield b": connected\n\n"
        while not waiter.closing:
            try:
                if time.monotonic() >= self._marked_at + pause:
                    mark_listening(self._services.store, self._player)
                    self._marked_at, behind = time.monotonic(), True
                if behind:
                    yield self._next_message()
                    behind = False
            except (Problem, Damaged):
                return
            except REDIS_ERRORS:
                pass  # it is still behind, so it tries again in a second
            if waiter.wait(1 if behind else pause):
                behind = True
            else:
                self._services.activity.note(self._player)
                yield b": heartbeat\n\n"

    def _next_message(self) -> bytes:
        cursor, events = self._services.store.inboxes.events_after(self._player.id, self._sent)
        self._caller.check_again(self._services)
        if events == [] and self._sent is not None:
            return b""
        self._sent = cursor
        data = {"events": events or [], "cursor": str(cursor), "missed": events is None}
        return b"id: %d\ndata: %s\n\n" % (cursor, orjson.dumps(data))
