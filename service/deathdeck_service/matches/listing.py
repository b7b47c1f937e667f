"""Finding an app's matches. The index proposes, and each match's own state decides."""

from collections.abc import Iterator, Mapping
from typing import TypedDict

from deathdeck_service.clock import let_others_run
from deathdeck_service.logs import should_log, warn
from deathdeck_service.matches.hosted import LIVE, HostedMatch
from deathdeck_service.matches.stored import restore
from deathdeck_service.matches.views import Summary, summary
from deathdeck_service.store import Store
from deathdeck_service.store.errors import Damaged
from deathdeck_service.store.listing import UNFINISHED, facet, match_id_in

FILTERS = ("reference", "seat_reference", "status", "game")
"""The narrowest first."""
MOST_READ = 500
"""Matches that one request reads to fill its page, and as many again to mend the index."""
_BATCH = 100


class Page(TypedDict):
    matches: list[Summary]
    next_cursor: str | None


def facets_of(hosted: HostedMatch) -> list[str]:
    facts = [("game", hosted.match.game), ("status", hosted.status)]
    facts += [("reference", hosted.settings.reference or "")]
    facts += [("seat_reference", seat.reference or "") for seat in hosted.seats]
    facets = [facet(name, value) for name, value in facts if value]
    return [*facets, UNFINISHED] if hosted.status in LIVE else facets


def find(
    store: Store, app: str, filters: Mapping[str, str], cursor: str | None, limit: int
) -> Page:
    wanted = [facet(name, filters[name]) for name in FILTERS if name in filters]
    narrowest = wanted[0] if wanted and _mend_index(store, app) else None
    found: list[Summary] = []
    size = _BATCH if wanted and (len(wanted) > 1 or narrowest is None) else limit
    for _ in range(0, MOST_READ, _BATCH):
        listings = store.listings.newest(app, narrowest, cursor, size + 1)
        for cursor, hosted in _read(store, listings[:size]):
            facets = facets_of(hosted) if hosted else []
            if hosted and set(wanted) <= set(facets):
                found.append(summary(hosted))
            elif hosted is None or (narrowest and narrowest not in facets):
                store.listings.mend(app, cursor, hosted.version if hosted else None, facets)
            if len(found) == limit and cursor != listings[-1]:
                return {"matches": found, "next_cursor": cursor}
        if len(listings) <= size:
            return {"matches": found, "next_cursor": None}
        cursor = listings[size - 1]
    return {"matches": found, "next_cursor": cursor}


def _mend_index(store: Store, app: str) -> bool:
    """Whether the index is whole. Until it is, a filter reads the plain list instead."""
    misfiled = store.listings.misfiled(app, MOST_READ)
    for listing, hosted in _read(store, misfiled):
        version, facets = (hosted.version, facets_of(hosted)) if hosted else (None, [])
        store.listings.mend(app, listing, version, facets)
    return len(misfiled) < MOST_READ


def _read(store: Store, listings: list[str]) -> Iterator[tuple[str, HostedMatch | None]]:
    """Leaves out those that are damaged."""
    for first in range(0, len(listings), _BATCH):
        batch = listings[first : first + _BATCH]
        states = store.matches.load_many([match_id_in(listing) for listing in batch])
        for listing, state in zip(batch, states, strict=True):
            try:
                if isinstance(state, Damaged):
                    raise state
                hosted = None if state is None else restore(state)
            except Damaged:
                if should_log("listed", listing):
                    warn("a damaged match was left out of a list", match_id=match_id_in(listing))
            else:
                yield listing, hosted
        if len(batch) == _BATCH:
            let_others_run()
