"""Deleting a match that cannot be read, on what is left to show whose it is."""

from contextlib import suppress

from deathdeck_service.matches.hosted import Credential
from deathdeck_service.problems import Problem
from deathdeck_service.store import Store
from deathdeck_service.store.errors import Damaged
from deathdeck_service.store.matches import MatchIndex
from deathdeck_service.store.values.matches import StoredMatch


def index_for_its_host(store: Store, match_id: str, credential: Credential) -> MatchIndex:
    """A match's app, host token and time of creation never change, so any of its states will do."""
    app = credential.app
    if app and (listing := store.listings.find(app, match_id)):
        return MatchIndex(match_id, app, int(listing.partition("-")[0]), None)
    for read in (_last_state, _first_state):
        with suppress(Damaged, LookupError):
            state = read(store, match_id)
            if state and not app and state["host_hash"] == credential.token_hash:
                return MatchIndex(match_id, state["app"], state["created_at"], None)
    detail = "This match is damaged. Its app's secret key can delete it, and its host token may."
    raise Problem("unauthorized", detail)


def _last_state(store: Store, match_id: str) -> StoredMatch | None:
    return store.matches.load(match_id)


def _first_state(store: Store, match_id: str) -> StoredMatch | None:
    return store.matches.entries(match_id, 1, 1)[0]["state"]
