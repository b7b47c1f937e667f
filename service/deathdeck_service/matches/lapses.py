"""Ends a waiting match whose invitations nobody answers, so that everyone is told."""

from deathdeck_service.clock import now_ms
from deathdeck_service.matches import lifetime
from deathdeck_service.matches.versions import lapse_time
from deathdeck_service.matches.writer import Writer
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store
from deathdeck_service.store.leased_queue import Lease


def work(store: Store, settings: Settings, writer: Writer, lease: Lease) -> int | None:
    hosted = store.matches.find(lease.entry)
    if hosted is None or (due_at := lapse_time(hosted, settings)) is None:
        return None
    if due_at > now_ms():
        return due_at
    return None if writer.commit(hosted, lifetime.abandon(hosted, lapsed=True)) else lease.until
