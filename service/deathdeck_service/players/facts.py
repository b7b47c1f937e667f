"""Applies a match's facts to its players. Each is applied at least once, and may come late."""

from contextlib import suppress

from deathdeck_service.logs import logger
from deathdeck_service.players.ratings import count_match
from deathdeck_service.problems import Problem
from deathdeck_service.store import Store
from deathdeck_service.store.errors import REDIS_ERRORS
from deathdeck_service.store.listing import match_id_in
from deathdeck_service.store.values.players import FACT, Fact, ListEntry


def deliver(store: Store, fact: Fact) -> None:
    """Ratings first, so that whoever hears of a match's end can read their new one."""
    match_id, ending = match_id_in(fact["listing"]), fact["ending"]
    if ending and fact["placings"]:
        count_match(store, fact["app"], ending["game"], match_id, fact["placings"])
    rated = {placing["player_id"] for placing in fact["placings"]}
    entry: ListEntry = {"version": fact["version"], "ending": ending}
    failure: Exception | None = None
    for notice in fact["notices"]:
        player_id = notice["player_id"]
        events = notice["events"] + ["rating_changed"] * (player_id in rated)
        try:
            with store.connection.failing_fast(player_id[0]):
                if not store.inboxes.tell(fact["listing"], entry, {**notice, "events": events}):
                    # It was erased while this was being stored, so the erasure may have missed it.
                    store.players.start_departure(player_id, fact["app"])
        except REDIS_ERRORS as error:  # in a Cluster, the others' slots may be up
            failure = error
            if not store.connection.cluster:
                break
    if failure:
        raise failure


def deliver_at_once(store: Store, fact: Fact) -> None:
    """So that a list shows a change as soon as it is answered. It is stored, so nothing fails."""
    try:
        with suppress(*REDIS_ERRORS, Problem):
            deliver(store, fact)
            store.schedule.clear_fact(match_id_in(fact["listing"])[0], FACT.encode(fact))
    except Exception:
        logger.exception("a match's players could not be told")
