"""Erases a player, on request or when they expire. Every step can be done again."""

import time
from collections.abc import Sequence
from functools import partial

from deathdeck_service.clock import now_ms
from deathdeck_service.history.packing import pack
from deathdeck_service.logs import warn
from deathdeck_service.matches.erasing import erase_from_entry, erase_player
from deathdeck_service.matches.handler import PlayerData
from deathdeck_service.matches.writer import Writer
from deathdeck_service.models.codec import Damaged
from deathdeck_service.models.players import Profile
from deathdeck_service.players.seeks import QuickPlay
from deathdeck_service.store import Store
from deathdeck_service.store.keyspace import BUCKETS, NO_APP
from deathdeck_service.store.leased_queue import Lease

_SECONDS = 3
"""The time for one attempt. A player with very many matches is then queued again."""


class Eraser:
    def __init__(
        self, store: Store, writer: Writer, quick_play: QuickPlay, features: Sequence[PlayerData]
    ) -> None:
        self._store, self._writer = store, writer
        self._quick_play, self._features = quick_play, features

    def erase(self, player: Profile) -> None:
        """Erases a player. Once the profile has gone nothing raises, and a worker does the rest."""
        if lease := self._store.players.remove(player):
            self._store.players.pending_erasures.run(self.work, lease)

    def work(self, lease: Lease) -> int | None:
        store, until = self._store, time.monotonic() + _SECONDS
        player_id, named_app = lease.entry.split()
        app = None if named_app == NO_APP else named_app
        if expires_at := store.players.expiry(player_id):
            return max(expires_at, now_ms() + 1000)
        self._quick_play.cancel_all(app, player_id)
        for bucket in BUCKETS:
            while match_ids := store.matches_by_player.some(player_id, bucket):
                for match_id in match_ids:
                    if time.monotonic() > until:
                        return now_ms()
                    self._erase_from_match(player_id, match_id)
        for feature in self._features:
            feature.erase(player_id, app)
        store.players.finish_erasure(player_id, app)
        return None

    def _erase_from_match(self, player_id: str, match_id: str) -> None:
        try:
            self._writer.apply(match_id, partial(erase_player, player_id=player_id))
            edit = partial(erase_from_entry, player_id=player_id)
            self._store.matches_by_player.rewrite_log(player_id, match_id, edit)
            if self._store.matches.is_packed(match_id):
                pack(self._store, match_id)
        except Damaged:
            warn("a damaged match may hold an erased player's name; delete it", match_id=match_id)
        self._store.matches_by_player.remove(player_id, match_id)
