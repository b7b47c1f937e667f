"""Enqueues whatever is due. This one loop covers lost jobs, dead workers, clocks and pauses."""

from deathdeck_service.jobs.failures import contained
from deathdeck_service.matches.dispatch import GRACE_MS, call_worker, queue_for
from deathdeck_service.matches.stored import restore
from deathdeck_service.store import Store
from deathdeck_service.store.queues import BACKGROUND

TICK_SECONDS = 0.15
_MS_PER_WAITING_JOB = 5
_LONGEST_LEASE_MS = 10_000


def sweep(store: Store, buckets: str) -> None:
    # Under a backlog, looking at every waiting match as often would take the bots' CPU.
    backlog = sum(store.queues.depths().values())
    lease = min(GRACE_MS + backlog * _MS_PER_WAITING_JOB, _LONGEST_LEASE_MS)
    claimed = store.schedule.claim_matches(buckets, lease)
    store.connection.shard_breaker(buckets[0]).reset()
    for match_id in claimed:
        with contained("a match could not be swept", match_id):
            _sweep_match(store, match_id)


def _sweep_match(store: Store, match_id: str) -> None:
    state = store.matches.load(match_id)
    if state is None:
        store.schedule.forget_match(match_id)
        return
    hosted = restore(state)
    call_worker(store.queues, hosted, again=True)
    if queue_for(hosted) == BACKGROUND:
        store.schedule.excuse(match_id)
