"""A player's own matches. An ended one is read from the list, and a live one from its state."""

from contextlib import suppress
from typing import TypedDict

from deathdeck_service.clock import rfc3339
from deathdeck_service.matches.clocks import deadline_of
from deathdeck_service.matches.updates import summarise
from deathdeck_service.models.match import HostedMatch
from deathdeck_service.models.players import Listed, ListedSeat, ListEntry
from deathdeck_service.models.updates import MatchUpdate
from deathdeck_service.store import Store
from deathdeck_service.store.errors import REDIS_ERRORS
from deathdeck_service.store.inboxes import ENDED, Delivery
from deathdeck_service.store.listing import match_id_in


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


def _facet(status: str | None, your_turn: bool | None) -> str:
    """Names the facet of a filter. Each filter has its own, so no page needs a search."""
    return f"{status or 'any'}:{'any' if your_turn is None else str(your_turn).lower()}"


def _is_on_turn(match: MatchUpdate, player_id: str) -> bool:
    return match.waiting_for is not None and match.seats[match.waiting_for].player_id == player_id


def facets_for(match: MatchUpdate, player_id: str) -> list[str]:
    """The facets of a match in a player's list. Empty if it does not belong there."""
    seated = any(s.player_id == player_id and (match.live or s.kind != "open") for s in match.seats)
    if not seated and player_id != match.host_id:
        return []
    turns = (None, _is_on_turn(match, player_id))
    facets = [_facet(status, turn) for status in (None, match.status) for turn in turns]
    return facets if match.live else [*facets, ENDED]


def entry_for(match: MatchUpdate) -> ListEntry:
    return ListEntry(match.version, None if match.live else _listed(match))


def _listed(match: MatchUpdate) -> Listed:
    seats: list[ListedSeat] = [
        {
            "seat": number,
            "kind": seat.kind,
            "name": seat.name,
            "level": seat.level,
            "player_id": seat.player_id,
            "total": seat.total,
            "resigned": number in match.resigned,
        }
        for number, seat in enumerate(match.seats)
    ]
    return Listed(match.game, match.status, match.rated, match.at, seats, match.winners)


def find(
    store: Store,
    player_id: str,
    status: str | None,
    your_turn: bool | None,
    cursor: str | None,
    limit: int,
) -> Page:
    wanted = _facet(status, your_turn)
    found = store.inboxes.newest(player_id, wanted, cursor, limit + 1)
    page = dict(found[:limit])
    endings = {listing: entry.ending for listing, entry in page.items() if entry.ending}
    _fill_in_names(store, list(endings.values()))
    shown = {listing: _show(listing, ending, player_id) for listing, ending in endings.items()}
    live = {match_id_in(listing): listing for listing in page if listing not in endings}
    for match_id, hosted in store.matches.find_many(list(live)).items():
        listing, facets = live[match_id], facets_for(summarise(hosted), player_id) if hosted else []
        if hosted and wanted in facets:
            shown[listing] = _show_live(hosted, player_id)
        elif not facets:  # it has expired, or the player has no part in it
            with suppress(*REDIS_ERRORS):
                store.inboxes.deliver(Delivery(player_id, listing, page[listing], [], [], ""))
    return {
        "matches": [shown[listing] for listing in page if listing in shown],
        "next_cursor": found[limit - 1][0] if len(found) > limit else None,
    }


def _show_live(hosted: HostedMatch, player_id: str) -> OwnMatch:
    match, deadline = summarise(hosted), deadline_of(hosted)
    shown = _show(hosted.index.listing, _listed(match), player_id)
    for listed, seat in zip(shown["seats"], hosted.seats, strict=True):
        listed["name"] = seat.name
    shown["your_turn"] = _is_on_turn(match, player_id)
    shown["deadline"] = None if deadline is None else rfc3339(deadline)
    return shown


def _fill_in_names(store: Store, endings: list[Listed]) -> None:
    seats = [seat for ending in endings for seat in ending.seats if seat["player_id"]]
    players = store.players.profiles(seat["player_id"] for seat in seats)
    for seat in seats:
        player = players.get(seat["player_id"] or "")
        seat["name"], seat["player_id"] = (player.name, player.id) if player else (None, None)


def _show(listing: str, match: Listed, player_id: str) -> OwnMatch:
    own = next((seat for seat in match.seats if seat["player_id"] == player_id), None)
    return {
        "id": match_id_in(listing),
        "game": match.game,
        "status": match.status,
        "rated": match.rated,
        "seat": own["seat"] if own else None,
        "your_turn": False,
        "invited": own is not None and own["kind"] == "open",
        "deadline": None,
        "created_at": rfc3339(int(listing.partition("-")[0])),
        "changed_at": rfc3339(match.changed_at),
        "seats": match.seats,
        "winners": match.winners,
    }


def everything(store: Store, player_id: str) -> list[OwnMatch]:
    page = find(store, player_id, None, None, None, 100)
    matches = page["matches"]
    while page["next_cursor"]:
        page = find(store, player_id, None, None, page["next_cursor"], 100)
        matches += page["matches"]
    return matches
