"""Asks the workers for a hint or a bot's move. Bots never think in the caller's process."""

import time

from deathdeck import SeatView
from deathdeck.refusals import refusal
from deathdeck_service.language import N_
from deathdeck_service.matches import tokens
from deathdeck_service.matches.waiters import Waiter
from deathdeck_service.models.jobs import Advice, BotMoveJob, MatchJob
from deathdeck_service.models.match import HostedMatch
from deathdeck_service.problems import Problem
from deathdeck_service.store import Store
from deathdeck_service.store.jobs import ADVICE, CHOOSE_MOVE, GIVE_HINT

HINT_SECONDS = 2.5
BOT_MOVE_SECONDS = 4
SEARCH_SECONDS = 5
"""How long a request for a hint holds off a second search, renewed when the search starts."""


def ask_hint(
    store: Store, waiter: Waiter, hosted: HostedMatch, seat: int, candidates: bool
) -> Advice:
    if not hosted.hints:
        raise Problem("forbidden", N_("Hints are turned off in this match."))
    hosted.need_status("playing")
    if seat != hosted.turn:
        raise refusal("not_your_turn")
    job_id = f"hint-{hosted.id}-{hosted.version}-{hosted.changed_at}" + "-all" * candidates
    if store.advice.read(job_id) is None and not store.jobs.holds(job_id, ADVICE):
        _take_share(store, hosted.app, job_id)
        if store.advice.claim(job_id, SEARCH_SECONDS):
            job = MatchJob(hosted.id, hosted.version, hosted.app, job_id, candidates)
            store.jobs.put(ADVICE, GIVE_HINT, job_id, job, hosted.app, 60)
    return _await_move(store, waiter, job_id, HINT_SECONDS)


def ask_bot_move(
    store: Store,
    waiter: Waiter,
    view: SeatView,
    level: str,
    seed: str | None,
    app: str | None,
    candidates: bool,
) -> Advice:
    """Asks a worker for a move. It gets only the seat's view, so it cannot see the rest."""
    job_id = f"move-{tokens.new_id()}"
    _take_share(store, app, job_id)
    job = BotMoveJob(view, level, seed, app, job_id, candidates)
    store.jobs.put(ADVICE, CHOOSE_MOVE, job_id, job, app, BOT_MOVE_SECONDS + 1)
    advice = _await_move(store, waiter, job_id, BOT_MOVE_SECONDS)
    if advice["move"] is None:
        store.jobs.withdraw(ADVICE, job_id)
        store.advice.return_share(app, job_id)
        raise Problem("unavailable", "No worker was free to choose a move.")
    return advice


def _take_share(store: Store, app: str | None, job_id: str) -> None:
    if not store.advice.take_share(app, job_id):
        raise Problem(
            "rate_limited", "This app already has its share of hints and bot moves waiting."
        )


def _await_move(store: Store, waiter: Waiter, job_id: str, seconds: float) -> Advice:
    until, pause = time.monotonic() + seconds, 0.005
    while True:
        advice = store.advice.read(job_id) or {"move": None}
        if advice["move"] or waiter.closing or time.monotonic() >= until:
            return advice
        waiter.wait(pause)
        pause = min(pause * 1.5, 0.05)
