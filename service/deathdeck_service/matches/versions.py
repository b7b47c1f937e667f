"""What one change stores: the next version's state, log entry, clock, expiry and outboxes."""

from deathdeck_service.clock import now_ms
from deathdeck_service.matches import clocks
from deathdeck_service.matches.change import Change
from deathdeck_service.matches.dispatch import GRACE_MS
from deathdeck_service.matches.facts import fact_of
from deathdeck_service.matches.hosted import LIVE, HostedMatch
from deathdeck_service.matches.listing import facets_of
from deathdeck_service.matches.stored import dump
from deathdeck_service.matches.webhooks import Webhooks
from deathdeck_service.settings import Settings
from deathdeck_service.store.matches import Write
from deathdeck_service.store.values.matches import LogEntry

_BEYOND_A_MOVE = frozenset(("deal_started", "seat_away", "seat_returned"))
"""What playing a logged move again would not bring about."""


def next_version(
    hosted: HostedMatch, change: Change, settings: Settings, webhooks: Webhooks
) -> Write:
    """Also moves `hosted` on to that version."""
    happened = {event["type"]: event for event in change.events}
    hosted.version += 1
    follows, hosted.changed_at = hosted.changed_at, now_ms()
    clocks.wind(hosted, "turn_started" in happened)
    if "deal_started" in happened:
        hosted.dealt_at_version = hosted.version
    # Between checkpoints the log holds only moves, which `history.rewind` plays again.
    if change.move is None or not _BEYOND_A_MOVE.isdisjoint(happened):
        hosted.checkpoint = hosted.version

    state = dump(hosted)
    entry: LogEntry = {"at": hosted.changed_at, "events": change.events}
    if change.move:
        entry["seat"], entry["move"] = change.move["seat"], change.move["move"]
    if hosted.checkpoint == hosted.version:
        entry["state"] = state
    elif hosted.deadline is not None:
        entry["deadline"] = hosted.deadline

    status = hosted.status
    live = status in LIVE
    # A move within a deal changes no facet. The first one files what an older release has started.
    refile = hosted.app and (status != "playing" or hosted.version <= hosted.checkpoint + 1)
    keep = settings.idle_seconds if live else settings.finished_seconds
    if hosted.deadline is not None:  # a match is not idle while its clock runs
        keep += hosted.settings.turn_seconds or 0
    due_at = hosted.worker_needed_at()
    if due_at is not None and due_at <= hosted.changed_at:
        due_at = hosted.changed_at + GRACE_MS  # a worker is called at once; this is the net
    ended = next((event for event in change.events if event["type"] == "deal_ended"), None)
    players = hosted.players()
    return Write(
        index=hosted.index,
        version=hosted.version,
        follows=follows,
        state=state,
        entry=entry,
        keep_ms=keep * 1000,
        live=live,
        joinable=status == "waiting",
        due_at=due_at,
        facets=facets_of(hosted) if refile else None,
        old_code_hash=change.old_code_hash,
        result=(ended["deal"], ended["result"]) if ended else None,
        webhooks=webhooks.caused_by(hosted, change.events),
        fact=fact_of(hosted, change, players) if players else None,
        mentioned=players if change.move is None else (),
    )
