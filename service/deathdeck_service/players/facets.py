"""How a player's list is indexed.

A match has one facet for its game and its state, and one more for each opponent. Any filter is a
union of a few facets, and any statistic is a count of some, so neither reads the whole list.
"""

import base64
import hashlib
from collections.abc import Iterable

from deathdeck.games import GAMES
from deathdeck_service.models.players import Listed

COUNTED = ("won", "tied", "lost")
"""Against an opponent these compare places. Otherwise a match is won in place 1, or else lost."""
_STATES = {
    "waiting": ("waiting",),
    "playing": ("playing", "your_turn"),
    "between_deals": ("between_deals",),
    "finished": (*COUNTED, "not_counted"),
    "abandoned": ("abandoned",),
}


def facet(game: str, state: str, opponent_id: str | None) -> str:
    """A short hash, since it is stored once for each match."""
    digest = hashlib.blake2b(f"{game} {state} {opponent_id or ''}".encode(), digest_size=6)
    return base64.b64encode(digest.digest()).decode()


def facets_of(match: Listed, player_id: str, *, your_turn: bool = False) -> list[str]:
    """The facets of a match in a player's list. The first is the one with no opponent."""
    place = next((seat.place for seat in match.seats if seat.player_id == player_id), None)

    def state(other_place: int | None) -> str:
        if match.status != "finished":
            return "your_turn" if your_turn else match.status
        if place is None or match.voided:
            return "not_counted"
        if other_place is None:
            return "won" if place == 1 else "lost"
        return "tied" if place == other_place else "won" if place < other_place else "lost"

    others = [seat for seat in match.seats if seat.player_id not in (None, player_id)]
    against = [facet(match.game, state(seat.place), seat.player_id) for seat in others]
    return [facet(match.game, state(None), None), *against]


def facets_matching(
    status: str | None = None,
    your_turn: bool | None = None,
    game: str | None = None,
    opponent_id: str | None = None,
) -> list[str]:
    games: Iterable[str] = [game] if game else GAMES
    states = [state for name, its in _STATES.items() if status in (None, name) for state in its]
    states = [state for state in states if your_turn in (None, state == "your_turn")]
    return [facet(each, state, opponent_id) for each in games for state in states]
