"""Queues the turns that are due. This loop covers lost jobs, dead workers, clocks and pauses."""

from functools import partial

from deathdeck_service.matches.turns import GRACE_MS, enqueue_turn, queue_for
from deathdeck_service.store import Store
from deathdeck_service.store.jobs import BACKGROUND
from deathdeck_service.store.leased_queue import Lease

TICK_SECONDS = 0.15
_MS_PER_WAITING_JOB = 5
_MAX_LEASE_MS = 10_000


def sweep(store: Store, buckets: str) -> None:
    # Under a backlog, looking at every waiting match as often would take the bots' CPU.
    backlog = sum(store.jobs.depths().values())
    store.turns.lease_ms = min(GRACE_MS + backlog * _MS_PER_WAITING_JOB, _MAX_LEASE_MS)
    store.turns.drain(partial(_queue_turn, store), buckets)
    store.connection.shard_breaker(buckets[0]).reset()


def _queue_turn(store: Store, lease: Lease) -> int | None:
    """Queues a job for the turn, and keeps the entry until the turn is committed."""
    hosted = store.matches.find(lease.entry)
    if hosted is None:
        return None
    enqueue_turn(store.jobs, hosted, again=True)
    if queue_for(hosted) == BACKGROUND:
        store.turns.clear_overdue(lease)
    return lease.until
