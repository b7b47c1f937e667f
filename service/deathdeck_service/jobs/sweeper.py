"""Enqueues whatever is due. This one loop covers lost jobs, dead workers, clocks and pauses."""

import time
from collections.abc import Callable

from deathdeck_service.logs import logger, warn
from deathdeck_service.matches import tokens
from deathdeck_service.matches.dispatch import GRACE_MS, call_worker
from deathdeck_service.matches.stored import restore
from deathdeck_service.problems import Problem
from deathdeck_service.store import Store
from deathdeck_service.store.connection import REDIS_ERRORS
from deathdeck_service.store.queues import BACKGROUND, SEND_WEBHOOK, TURNS, WEBHOOKS
from deathdeck_service.store.values import WebhookJob

_TICK_SECONDS = 0.15
_WEBHOOK_LEASE_SECONDS = 15
_MS_PER_WAITING_JOB = 5
_LONGEST_LEASE_MS = 30_000


def sweep_matches(store: Store) -> None:
    # Under a backlog, looking at every waiting match as often would take the bots' CPU.
    backlog = store.queues.depth(TURNS) + store.queues.depth(BACKGROUND)
    lease = min(GRACE_MS + backlog * _MS_PER_WAITING_JOB, _LONGEST_LEASE_MS)
    for match_id in store.schedule.claim_matches(lease):
        try:
            _sweep_match(store, match_id)
        except Problem:
            continue  # a newer release wrote it, and will sweep it
        except REDIS_ERRORS:
            raise
        except Exception:  # one damaged match must not hold up those claimed with it
            logger.exception("a match could not be swept", extra={"facts": {"match_id": match_id}})


def _sweep_match(store: Store, match_id: str) -> None:
    state = store.matches.load(match_id)
    if state is None:
        store.schedule.forget_match(match_id)
    else:
        call_worker(store.queues, restore(state), again=True)


def sweep_webhooks(store: Store) -> None:
    for bucket, stored in store.schedule.claim_webhooks(_WEBHOOK_LEASE_SECONDS * 1000):
        job_id = f"webhook-{tokens.new_match_id()}"
        payload: WebhookJob = {"bucket": bucket, "webhook": stored}
        store.queues.put(WEBHOOKS, SEND_WEBHOOK, job_id, payload, _WEBHOOK_LEASE_SECONDS)


def keep_sweeping(sweep: Callable[[Store], None], store: Store) -> None:
    while True:
        pause = _TICK_SECONDS
        try:
            sweep(store)
        except REDIS_ERRORS as error:
            warn("could not sweep", error)
            pause = 0.5
        except Exception:
            logger.exception("the sweeper failed")
        time.sleep(pause)
