"""Asks the workers to review a seat's choices in a deal. They do it a slice at a time."""

import time

from deathdeck_service.matches.deals import need_ended
from deathdeck_service.matches.dispatch import HINT_SECONDS, SEARCH_SECONDS
from deathdeck_service.matches.hosted import HostedMatch
from deathdeck_service.matches.waiters import Waiter
from deathdeck_service.problems import Problem
from deathdeck_service.store import Store
from deathdeck_service.store.queues import REVIEW_DEAL, REVIEWS, Queues
from deathdeck_service.store.values.jobs import ReviewJob
from deathdeck_service.store.values.matches import Review

_WAITING_SECONDS = 600


def ask_review(store: Store, waiter: Waiter, hosted: HostedMatch, deal: int, seat: int) -> Review:
    """As far as it has got after a short wait. A review whose job was lost goes on from there."""
    need_ended(hosted, deal)
    review = store.reviews.read(hosted.id, deal, seat)
    if review["ready"]:
        return review
    job = job_for(hosted, deal, seat, len(review["choices"]))
    if not store.queues.take_share(hosted.app, share_of(job), REVIEWS):
        raise Problem("rate_limited", "This app already has its share of reviews waiting.")
    call_reviewer(store.queues, job)
    until = time.monotonic() + HINT_SECONDS
    while not review["ready"] and not waiter.dismissed and time.monotonic() < until:
        waiter.wait(0.1)
        review = store.reviews.read(hosted.id, deal, seat)
    if review["ready"]:
        store.queues.return_share(hosted.app, share_of(job), REVIEWS)
    return review


def job_for(hosted: HostedMatch, deal: int, seat: int, judged: int) -> ReviewJob:
    return {"match_id": hosted.id, "app": hosted.app, "deal": deal, "seat": seat, "judged": judged}


def share_of(job: ReviewJob) -> str:
    return f"review-{job['match_id']}-{job['deal']}-{job['seat']}"


def id_of(job: ReviewJob) -> str:
    return f"{share_of(job)}-{job['judged']}"


def call_reviewer(queues: Queues, job: ReviewJob) -> None:
    """Unless that slice is waiting, or has just begun."""
    job_id = id_of(job)
    if not queues.holds(job_id, REVIEWS) and queues.claim(job_id, SEARCH_SECONDS):
        queues.put(REVIEWS, REVIEW_DEAL, job_id, job, job["app"], _WAITING_SECONDS)
