"""Takes a player's report, within limits that keep one player from flooding the app's list."""

import hashlib
from typing import TypedDict

import orjson

from deathdeck.validation import require
from deathdeck_service.clock import now_ms
from deathdeck_service.language import N_
from deathdeck_service.matches.receipts import RetryKey
from deathdeck_service.models.players import Profile
from deathdeck_service.models.reports import Reason, Report
from deathdeck_service.problems import Problem
from deathdeck_service.settings import DAY
from deathdeck_service.store import Store, keyspace
from deathdeck_service.store.keyspace import BUCKETS, ID
from deathdeck_service.store.receipts import NewReceipt
from deathdeck_service.store.reports import ALL, by

MAX_A_DAY, MAX_BY_PLAYER, MAX_IN_APP = 10, 50, 100_000


class NewReport(TypedDict):
    player_id: str
    reason: Reason
    match_id: str | None
    note: str | None


def submit(
    store: Store, reporter: Profile, wanted: NewReport, key: RetryKey | None
) -> tuple[str, bool]:
    """Returns the report's id, and whether the request is a repeat."""
    app, reports = reporter.app, store.reports
    if key and (receipt := reports.receipt(app, key.hash)):
        reports.confirm(app)
        return key.open(receipt), True
    # The same report again has the same id, and so is stored once.
    digest = hashlib.sha256(orjson.dumps([reporter.salt, wanted], option=orjson.OPT_SORT_KEYS))
    report_id = "".join(BUCKETS[byte % len(BUCKETS)] for byte in digest.digest()[:20])
    name = _name_then(store, reporter, wanted)
    if not reports.find(app, report_id):
        has_room = reports.count(app, by(reporter.id)) < MAX_BY_PLAYER
        has_room = has_room and reports.count(app, ALL) < MAX_IN_APP
        today = keyspace.quota(reporter.id, "reports")
        if not has_room or not store.quotas.take(today, f"{report_id}{now_ms()}", MAX_A_DAY, DAY):
            raise Problem("rate_limited", N_("You have sent too many reports."), retry_after=3600)
    report = Report(report_id, reporter_id=reporter.id, name=name, created_at=now_ms(), **wanted)
    if not reports.add(app, report, NewReceipt(key.hash, key.seal(report_id)) if key else None):
        reports.confirm(app)
    elif len(store.players.profiles([reporter.id, report.player_id])) < 2:
        reports.remove(app, report)  # an erasure began meanwhile, and may have missed it
    return report_id, False


def _name_then(store: Store, reporter: Profile, wanted: NewReport) -> str:
    """The name that the reporter saw, which in a match is that of the seat."""
    player_id, match_id = wanted["player_id"], wanted["match_id"]
    player = store.players.profiles([player_id] if ID.fullmatch(player_id) else []).get(player_id)
    if player is None or player.app != reporter.app:
        raise Problem("not_found", N_("There is no such player."))
    require(player.id != reporter.id, "/player_id", "Must be another player.")
    if match_id is None:
        return player.name
    hosted = store.matches.find(match_id) if ID.fullmatch(match_id) else None
    met = hosted and {reporter.id, player.id} <= set(hosted.players())
    require(met, "/match_id", "Must be a match in which you both have a part.")
    names = [seat.name for seat in hosted.seats if seat.player_id == player.id] if hosted else []
    return next(filter(None, names), player.name)
