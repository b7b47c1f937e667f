"""Asks the workers for a bot's turn or for advice. Bots never think in the caller's process."""

import time

from deathdeck import SeatView
from deathdeck.refusals import refusal
from deathdeck_service.clock import now_ms
from deathdeck_service.language import N_
from deathdeck_service.matches import tokens
from deathdeck_service.matches.hosted import HostedMatch
from deathdeck_service.matches.waiters import Waiter
from deathdeck_service.problems import Problem
from deathdeck_service.store.queues import (
    ADVICE,
    BACKGROUND,
    CHOOSE_MOVE,
    CLOCKS,
    GIVE_HINT,
    PLAY_TURN,
    TURNS,
    Queues,
)
from deathdeck_service.store.values.jobs import Advice, BotMoveJob, MatchJob

GRACE_MS = 2000
"""How long a turn is left to its job before a sweeper calls a worker again."""
HINT_SECONDS = 2.5
BOT_MOVE_SECONDS = 4
SEARCH_SECONDS = 5
"""How long a request for a hint holds off a second search, renewed when the search starts."""


def queue_for(hosted: HostedMatch) -> str:
    if not hosted.bot_on_turn:
        return CLOCKS
    return TURNS if hosted.player_waits else BACKGROUND


def call_worker(queues: Queues, hosted: HostedMatch, *, again: bool = False) -> None:
    """Enqueue the match's turn if it is due now. `again` first looks whether it is waiting."""
    needed_at = hosted.worker_needed_at()
    if needed_at is None or needed_at > now_ms():
        return
    queue, job_id = queue_for(hosted), f"turn-{hosted.id}-{hosted.version}"
    if not (again and queues.holds(job_id, queue)):
        queues.put(queue, PLAY_TURN, job_id, _job(hosted, job_id), hosted.app, 3600)


def _job(hosted: HostedMatch, job_id: str) -> MatchJob:
    return {"match_id": hosted.id, "version": hosted.version, "app": hosted.app, "job": job_id}


def ask_hint(
    queues: Queues, waiter: Waiter, hosted: HostedMatch, seat: int, candidates: bool
) -> Advice:
    if not hosted.settings.hints:
        raise Problem("forbidden", N_("Hints are turned off in this match."))
    hosted.need_status("playing")
    if seat != hosted.turn:
        raise refusal("not_your_turn")
    job_id = f"hint-{hosted.id}-{hosted.version}-{hosted.changed_at}" + "-all" * candidates
    if queues.advice(job_id) is None and not queues.holds(job_id, ADVICE):
        _take_share(queues, hosted.app, job_id)
        if queues.claim(job_id, SEARCH_SECONDS):
            job: MatchJob = {**_job(hosted, job_id), "candidates": candidates}
            queues.put(ADVICE, GIVE_HINT, job_id, job, hosted.app, 60)
    return _await_move(queues, waiter, job_id, HINT_SECONDS)


def ask_bot_move(
    queues: Queues,
    waiter: Waiter,
    view: SeatView,
    level: str,
    seed: str | None,
    app: str | None,
    candidates: bool,
) -> Advice:
    """Only the seat's view goes on the queue, so the worker cannot see the rest."""
    job_id = f"move-{tokens.new_id()}"
    _take_share(queues, app, job_id)
    job: BotMoveJob = {"view": view, "level": level, "seed": seed, "app": app, "job": job_id}
    job["candidates"] = candidates
    queues.put(ADVICE, CHOOSE_MOVE, job_id, job, app, BOT_MOVE_SECONDS + 1)
    advice = _await_move(queues, waiter, job_id, BOT_MOVE_SECONDS)
    if advice["move"] is None:
        queues.withdraw(ADVICE, job_id)
        queues.return_share(app, job_id)
        raise Problem("unavailable", "No worker was free to choose a move.")
    return advice


def _take_share(queues: Queues, app: str | None, job_id: str) -> None:
    if not queues.take_share(app, job_id):
        raise Problem(
            "rate_limited", "This app already has its share of hints and bot moves waiting."
        )


def _await_move(queues: Queues, waiter: Waiter, job_id: str, seconds: float) -> Advice:
    until, pause = time.monotonic() + seconds, 0.005
    while True:
        advice = queues.advice(job_id) or {"move": None}
        if advice["move"] or waiter.dismissed or time.monotonic() >= until:
            return advice
        waiter.wait(pause)
        pause = min(pause * 1.5, 0.05)
