"""Finds an app's matches through the index, and checks each against the filters."""

from collections.abc import Mapping
from contextlib import suppress

from deathdeck_service.clock import let_others_run
from deathdeck_service.logs import should_log, warn
from deathdeck_service.matches.views import summary
from deathdeck_service.store import Store
from deathdeck_service.store.errors import REDIS_ERRORS
from deathdeck_service.store.listing import facet, facets_of, match_id_in

FILTERS = ("reference", "seat_reference", "status", "game")
"""The narrowest first."""
MAX_READ = 500
"""Matches that one request reads to fill its page."""
_BATCH = 100


def find(
    store: Store, app: str, filters: Mapping[str, str], cursor: str | None, limit: int
) -> dict[str, object]:
    wanted = [facet(name, filters[name]) for name in FILTERS if name in filters]
    found: list[dict[str, object]] = []
    size = _BATCH if len(wanted) > 1 else limit
    for _ in range(0, MAX_READ, _BATCH):
        listings = store.listings.newest(app, wanted[0] if wanted else None, cursor, size + 1)
        matches = store.matches.find_many([match_id_in(listing) for listing in listings[:size]])
        for cursor in listings[:size]:
            if (match_id := match_id_in(cursor)) not in matches:
                if should_log("listed", match_id):
                    warn("a damaged match was left out of a list", match_id=match_id)
            elif (hosted := matches[match_id]) is None:
                with suppress(*REDIS_ERRORS):  # a Redis that takes no write can still be read
                    store.listings.remove_expired(app, cursor)
            elif set(wanted) <= set(facets_of(hosted)):
                found.append(summary(hosted))
            if len(found) == limit and cursor != listings[-1]:
                return {"matches": found, "next_cursor": cursor}
        if len(listings) <= size:
            return {"matches": found, "next_cursor": None}
        let_others_run()
    return {"matches": found, "next_cursor": cursor}
