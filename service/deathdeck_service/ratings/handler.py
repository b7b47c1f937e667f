"""Counts each rated match once, when it finishes."""

from deathdeck.games import GAMES
from deathdeck_service.matches.handler import Handler
from deathdeck_service.models.updates import MatchUpdate
from deathdeck_service.ratings.skill import Placing, count_match
from deathdeck_service.ratings.store import Ratings


class RatingHandler(Handler):
    name, label, at_once = "ratings", "players", True

    def wants(self, update: MatchUpdate) -> bool:
        return update.rated and update.status == "finished" and update.ends_the_match

    def handle(self, update: MatchUpdate) -> None:
        match_id, app, _ = update.index
        count_match(self.store, app, update.game, match_id, _placings(update))

    def erase(self, player_id: str, app: str | None) -> None:
        for game in GAMES:
            Ratings(self.store.connection).remove(app, game, player_id)


def _placings(update: MatchUpdate) -> list[Placing]:
    """Ranks seats by total, then those who are away, then those who resigned, the first last."""
    sign = 1 if GAMES[update.game].lowest_wins else -1

    def standing(number: int) -> tuple[int, int]:
        if number in update.resigned:
            return 2, -update.resigned.index(number)
        return (1, 0) if update.seats[number].away else (0, sign * update.seats[number].total)

    standings = [standing(number) for number in range(len(update.seats))]
    return [
        Placing(
            seat.player_id,
            level=None if seat.player_id or own[0] == 2 else seat.level,
            rank=1 + sum(other < own for other in standings),
            won=own == min(standings) and own[0] == 0,
        )
        for seat, own in zip(update.seats, standings, strict=True)
    ]
