"""A player's statistics, which are counted from their list so that the two cannot disagree."""

from deathdeck.games import GAMES
from deathdeck_service.models.players import Profile
from deathdeck_service.players.facets import COUNTED, facet
from deathdeck_service.ratings.store import Ratings
from deathdeck_service.store import Store


def _results(store: Store, player_id: str, opponent_id: str | None) -> dict[str, list[int]]:
    """The matches won, tied and lost, by game."""
    facets = [facet(game, state, opponent_id) for game in GAMES for state in COUNTED]
    counts = iter(store.inboxes.count(player_id, facets))
    return {game: [next(counts) for _ in COUNTED] for game in GAMES}


def by_game(store: Store, player: Profile) -> list[dict[str, object]]:
    return [
        {
            "game": game,
            "matches": sum(counts),
            "wins": counts[0],
            "history": Ratings(store.connection).history(player.app, game, player.id),
        }
        for game, counts in _results(store, player.id, None).items()
        if any(counts)
    ]


def head_to_head(store: Store, player_id: str, opponent_id: str) -> dict[str, int]:
    won, tied, lost = map(sum, zip(*_results(store, player_id, opponent_id).values(), strict=True))
    return {"matches": won + tied + lost, "wins": won, "losses": lost}
