"""The job that judges some of a seat's choices in an ended deal, and then queues the rest."""

import time
from random import Random

from msgspec.structs import replace

from deathdeck.bots.review import judge
from deathdeck_service.matches.advice import SEARCH_SECONDS
from deathdeck_service.matches.deals import ended_deal
from deathdeck_service.matches.reviews import enqueue_review, id_of, share_of
from deathdeck_service.models.jobs import ReviewJob
from deathdeck_service.models.log import Review
from deathdeck_service.store import Store
from deathdeck_service.store.jobs import REVIEWS

_SLICE_SECONDS = 0.2
"""About the longest that a live turn waits for a review."""


def review_deal(store: Store, job: ReviewJob) -> None:
    store.jobs.begin_job()
    store.advice.write(id_of(job), {"move": None}, SEARCH_SECONDS)
    match_id, deal, seat = job.match_id, job.deal, job.seat
    with store.connection.failing_fast(match_id[0]):
        hosted = store.matches.find(match_id)
    judged = store.reviews.read(match_id, deal, seat).choices
    if hosted is None or len(judged) != job.judged:
        return
    until, ready = time.monotonic() + _SLICE_SECONDS, True
    first_place = judged[-1]["index"] + 1 if judged else 0
    for choice in ended_deal(store.matches, hosted, deal).choices_of(seat, first_place):
        if len(judged) > job.judged and time.monotonic() >= until:
            ready = False
            break
        # Seeded by nothing secret, so that the review depends only on what the seat knew.
        verdict = judge(choice.view, choice.events, Random(choice.place), choice.move)
        judged.append({"index": choice.place, **verdict})
    if not store.reviews.extend(job, Review(ready, judged)):
        return
    if ready:
        store.advice.return_share(job.app, share_of(job), REVIEWS)
    else:
        enqueue_review(store, replace(job, judged=len(judged)))
