"""Erasing a player, on request or when they expire. Every step can be done again."""

import time
from functools import partial

from deathdeck.games import GAMES
from deathdeck_service.logs import warn
from deathdeck_service.matches.dispatch import call_worker
from deathdeck_service.matches.erasing import erase_player, unname_entry
from deathdeck_service.matches.stored import restore
from deathdeck_service.matches.writer import Writer
from deathdeck_service.players.seeks import QuickPlay
from deathdeck_service.store import Store
from deathdeck_service.store.errors import Damaged
from deathdeck_service.store.keyspace import BUCKETS
from deathdeck_service.store.transaction import TRIES, contended

_SECONDS = 3
"""For one go. What is left of a player with very many matches is taken up again."""


class Eraser:
    def __init__(self, store: Store, writer: Writer, quick_play: QuickPlay) -> None:
        self._store, self._writer, self._quick_play = store, writer, quick_play

    def remove_traces(self, player_id: str, app: str | None) -> None:
        """Of a player whose profile has gone."""
        store, until = self._store, time.monotonic() + _SECONDS
        mark = store.players.departure_mark(player_id, app)
        self._quick_play.cancel_all(app, player_id)
        for bucket in BUCKETS:
            while match_ids := store.mentions.of(player_id, bucket):
                for match_id in match_ids:
                    if time.monotonic() > until:
                        return store.players.start_departure(player_id, app)
                    self._leave(player_id, match_id)
        for game in GAMES:
            store.ratings.remove(app, game, player_id)
        return store.players.end_departure(player_id, app, mark)

    def _leave(self, player_id: str, match_id: str) -> None:
        try:
            self._leave_state(player_id, match_id)
            mend = partial(unname_entry, player_id=player_id)
            self._store.mentions.rewrite_log(player_id, match_id, mend)
        except Damaged:
            warn("a damaged match may hold an erased player's name; delete it", match_id=match_id)
        self._store.mentions.forget(player_id, match_id)

    def _leave_state(self, player_id: str, match_id: str) -> None:
        for _ in TRIES:
            state = self._store.matches.load(match_id)
            hosted = restore(state) if state else None
            if hosted is None or player_id not in hosted.players():
                return
            if self._writer.commit(hosted, erase_player(hosted, player_id)):
                call_worker(self._store.queues, hosted)
                return
        raise contended()
