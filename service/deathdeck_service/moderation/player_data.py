"""The part of blocks and reports in a player's export and erasure."""

from deathdeck_service.matches.handler import PlayerData
from deathdeck_service.models.players import Profile
from deathdeck_service.models.reports import Report
from deathdeck_service.store import Store
from deathdeck_service.store.reports import about, by

_TOLD_TO_THE_REPORTED = ("reason", "name", "created_at")
"""The match and the note could tell them who it was."""


class Moderation(PlayerData):
    def __init__(self, store: Store) -> None:
        self._store = store

    def export(self, player: Profile) -> dict[str, object]:
        sent, received = (
            map(Report.show, self._store.reports.newest(player.app, facet(player.id), None, -1))
            for facet in (by, about)
        )
        return {
            "blocks": self._store.blocks.of(player.id),
            "reports": list(sent),
            "reported": [{name: each[name] for name in _TOLD_TO_THE_REPORTED} for each in received],
        }

    def erase(self, player_id: str, app: str | None) -> None:
        self._store.blocks.erase(player_id)
        for facet in (by, about):
            while found := self._store.reports.newest(app, facet(player_id), None, 100):
                for report in found:
                    self._store.reports.remove(app, report)
