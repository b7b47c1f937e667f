"""Counts each rated match once when it finishes, and takes it back if it is voided."""

from functools import partial

from deathdeck.games import GAMES
from deathdeck_service.matches.handler import Handler
from deathdeck_service.models.players import Profile
from deathdeck_service.models.ratings import Counted, RatingChange
from deathdeck_service.models.updates import MatchUpdate
from deathdeck_service.ratings.skill import Entrant, Placing, first_skill, rate, take_back
from deathdeck_service.ratings.store import Ratings, Skills
from deathdeck_service.settings import DAY

_MIN_KEEP_SECONDS = 30 * DAY
"""However soon matches expire, an update that is retried late must not count twice."""


class RatingHandler(Handler):
    name, label, at_once = "ratings", "players", True

    def wants(self, update: MatchUpdate) -> bool:
        changes = update.has_notice("match_ended") or update.has_notice("match_voided")
        return update.rated and update.status == "finished" and changes

    def handle(self, update: MatchUpdate) -> None:
        match_id, app, _ = update.index
        self.count(app, update.game, match_id, _placings(update), void=update.voided)

    def count(
        self, app: str | None, game: str, match_id: str, placings: list[Placing], *, void: bool
    ) -> None:
        players = self.store.players.profiles(placing.player_id for placing in placings)
        count = partial(_void, placings) if void else partial(_count, game, placings, players)
        seconds = max(self.settings.kept_seconds, _MIN_KEEP_SECONDS)
        if players:
            Ratings(self.store.connection).update(app, game, match_id, [*players], count, seconds)

    def erase(self, player_id: str, app: str | None) -> None:
        for game in GAMES:
            Ratings(self.store.connection).remove(app, game, player_id)


def _placings(update: MatchUpdate) -> list[Placing]:
    return [
        Placing(
            seat.player_id,
            level=None if seat.player_id or number in update.resigned else seat.level,
            rank=seat.place or 0,
            won=seat.place == 1,
            dropped_out=seat.away or number in update.resigned,
        )
        for number, seat in enumerate(update.seats)
    ]


def _count(
    game: str,
    placings: list[Placing],
    players: dict[str, Profile],
    skills: Skills,
    counted: Counted | None,
) -> tuple[Skills, Counted] | None:
    if counted:  # or voided, which can be handled first
        return None
    table = [
        Entrant(p, skills.get(p.player_id or "") or first_skill(game, p.level)) for p in placings
    ]
    after: Skills = {}
    changes: list[RatingChange | None] = [None] * len(table)
    for number, own in enumerate(table):
        if player := players.get(own.placing.player_id or ""):
            after[player.id], changes[number] = rate(own, table[:number] + table[number + 1 :])
            if player.id not in skills:
                after[player.id].kind, after[player.id].banned = player.kind, player.banned
    return after, Counted(changes)


def _void(
    placings: list[Placing], skills: Skills, counted: Counted | None
) -> tuple[Skills, Counted]:
    after = {
        placing.player_id: take_back(skills[placing.player_id], change)
        for placing, change in zip(placings, counted.seats if counted else (), strict=False)
        if change and placing.player_id and placing.player_id in skills
    }
    return after, Counted([])
