"""Finds out who may delete a match that cannot be read."""

from contextlib import suppress

from deathdeck_service.models.codec import Damaged
from deathdeck_service.models.match import Credential, MatchIndex
from deathdeck_service.problems import Problem
from deathdeck_service.store import Store


def damaged_match_index(store: Store, match_id: str, credential: Credential) -> MatchIndex:
    """Returns the index, if the caller is the host. Hosts never change, so any state will do."""
    app = credential.app
    if app and (listing := store.listings.find(app, match_id)):
        return MatchIndex(match_id, app, int(listing.partition("-")[0]))
    for read in (
        store.matches.find,
        lambda _: store.matches.entries(match_id, 1, 1)[0].checkpoint(),
    ):
        with suppress(Damaged, LookupError):
            hosted = read(match_id)
            if hosted and not app and hosted.host_hash == credential.token_hash:
                return hosted.index
    detail = "This match is damaged. Its app's secret key can delete it, and its host token may."
    raise Problem("unauthorized", detail)
