"""A player's own matches. The index proposes, and a live match's own state decides."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TypedDict

from deathdeck_service.clock import rfc3339
from deathdeck_service.matches import facts
from deathdeck_service.matches.clocks import deadline_of
from deathdeck_service.matches.hosted import HostedMatch
from deathdeck_service.matches.stored import restore_or_404
from deathdeck_service.store import Store
from deathdeck_service.store.errors import Damaged
from deathdeck_service.store.listing import match_id_in
from deathdeck_service.store.values.players import Listed, ListedSeat, ListEntry


class OwnMatch(TypedDict):
    id: str
    game: str
    status: str
    rated: bool
    seat: int | None
    your_turn: bool
    invited: bool
    deadline: str | None
    created_at: str
    changed_at: str
    seats: list[ListedSeat]
    winners: list[int]


class Page(TypedDict):
    matches: list[OwnMatch]
    next_cursor: str | None


def find(
    store: Store,
    player_id: str,
    status: str | None,
    your_turn: bool | None,
    cursor: str | None,
    limit: int,
) -> Page:
    wanted = facts.facet(status, your_turn)
    found = store.inboxes.newest(player_id, wanted, cursor, limit + 1)
    page = dict(found[:limit])
    endings = {listing: entry["ending"] for listing, entry in page.items() if entry["ending"]}
    _fill_in_names(store, list(endings.values()))
    shown = {listing: _show(listing, ending, player_id) for listing, ending in endings.items()}
    live = {listing: entry for listing, entry in page.items() if listing not in endings}
    for listing, hosted in _still_listed(store, player_id, live):
        if wanted in facts.facets_for(hosted, player_id):
            deadline = deadline_of(hosted)
            shown[listing] = _show(listing, facts.listed(hosted), player_id)
            shown[listing]["your_turn"] = facts.is_on_turn(hosted, player_id)
            shown[listing]["deadline"] = None if deadline is None else rfc3339(deadline)
    return {
        "matches": [shown[listing] for listing in page if listing in shown],
        "next_cursor": found[limit - 1][0] if len(found) > limit else None,
    }


def _still_listed(
    store: Store, player_id: str, live: dict[str, ListEntry]
) -> Iterator[tuple[str, HostedMatch]]:
    """Takes out of the index those that have expired, or that the player has no part in."""
    states = store.matches.load_many([match_id_in(listing) for listing in live])
    for (listing, entry), state in zip(live.items(), states, strict=True):
        if isinstance(state, Damaged):
            continue
        with suppress(Damaged):
            hosted = None if state is None else restore_or_404(store, state)
            if hosted and facts.facets_for(hosted, player_id):
                yield listing, hosted
            else:
                store.inboxes.tell(
                    listing, entry, {"player_id": player_id, "facets": [], "events": []}
                )


def _fill_in_names(store: Store, endings: list[Listed]) -> None:
    seats = [seat for ending in endings for seat in ending["seats"] if seat["player_id"]]
    players = store.players.profiles(seat["player_id"] for seat in seats)
    for seat in seats:
        player = players.get(seat["player_id"] or "")
        seat["name"], seat["player_id"] = (player["name"], player["id"]) if player else (None, None)


def _show(listing: str, match: Listed, player_id: str) -> OwnMatch:
    own = next((seat for seat in match["seats"] if seat["player_id"] == player_id), None)
    return {
        "id": match_id_in(listing),
        "game": match["game"],
        "status": match["status"],
        "rated": match["rated"],
        "seat": own["seat"] if own else None,
        "your_turn": False,
        "invited": own is not None and own["kind"] == "open",
        "deadline": None,
        "created_at": rfc3339(int(listing.partition("-")[0])),
        "changed_at": rfc3339(match["changed_at"]),
        "seats": match["seats"],
        "winners": match["winners"],
    }


def everything(store: Store, player_id: str) -> list[OwnMatch]:
    page = find(store, player_id, None, None, None, 100)
    matches = page["matches"]
    while page["next_cursor"]:
        page = find(store, player_id, None, None, page["next_cursor"], 100)
        matches += page["matches"]
    return matches
