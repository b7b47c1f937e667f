"""Asks the workers to review a seat's choices in a deal. They do it a slice at a time."""

import time

from deathdeck_service.matches.advice import HINT_SECONDS, SEARCH_SECONDS
from deathdeck_service.matches.deals import need_ended
from deathdeck_service.matches.waiters import Waiter
from deathdeck_service.models.jobs import ReviewJob
from deathdeck_service.models.log import Review
from deathdeck_service.models.match import HostedMatch
from deathdeck_service.problems import Problem
from deathdeck_service.store import Store
from deathdeck_service.store.jobs import REVIEW_DEAL, REVIEWS

_WAITING_SECONDS = 600


def ask_review(store: Store, waiter: Waiter, hosted: HostedMatch, deal: int, seat: int) -> Review:
    """Returns the review so far, after a short wait. If its job was lost, it is resumed."""
    need_ended(hosted, deal)
    review = store.reviews.read(hosted.id, deal, seat)
    if review.ready:
        return review
    job = ReviewJob(hosted.id, hosted.app, deal, seat, len(review.choices))
    if not store.advice.take_share(hosted.app, share_of(job), REVIEWS):
        raise Problem("rate_limited", "This app already has its share of reviews waiting.")
    enqueue_review(store, job)
    until = time.monotonic() + HINT_SECONDS
    while not review.ready and not waiter.closing and time.monotonic() < until:
        waiter.wait(0.1)
        review = store.reviews.read(hosted.id, deal, seat)
    if review.ready:
        store.advice.return_share(hosted.app, share_of(job), REVIEWS)
    return review


def share_of(job: ReviewJob) -> str:
    return f"review-{job.match_id}-{job.deal}-{job.seat}"


def id_of(job: ReviewJob) -> str:
    return f"{share_of(job)}-{job.judged}"


def enqueue_review(store: Store, job: ReviewJob) -> None:
    """Queues a slice of the review, unless it is queued already or has just begun."""
    job_id = id_of(job)
    if not store.jobs.holds(job_id, REVIEWS) and store.advice.claim(job_id, SEARCH_SECONDS):
        store.jobs.put(REVIEWS, REVIEW_DEAL, job_id, job, job.app, _WAITING_SECONDS)
