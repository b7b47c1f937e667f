"""The jobs in which a bot thinks: turns, hints and moves on request."""

import time
from contextlib import closing
from functools import partial

from deathdeck_service.clock import now_ms
from deathdeck_service.jobs.thinking import Thinker
from deathdeck_service.matches import clocks, history
from deathdeck_service.matches.dispatch import SEARCH_SECONDS, call_worker, queue_for
from deathdeck_service.matches.events import game_events
from deathdeck_service.matches.hosted import HostedMatch
from deathdeck_service.matches.lobby import DEFAULT_LEVEL
from deathdeck_service.matches.play import make_late_move, make_move
from deathdeck_service.matches.stored import restore
from deathdeck_service.matches.writer import Writer
from deathdeck_service.players.facts import deliver_at_once
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store
from deathdeck_service.store.queues import ADVICE, BACKGROUND, REVIEWS
from deathdeck_service.store.values.jobs import BotMoveJob, MatchJob

_RUN_SECONDS = 0.1
"""After this long a job goes to the back of the queue, so that no match starves the rest."""
_HINT_KEPT_SECONDS = 24 * 3600
_SILENCE_MS = 500
"""With no pulse for this long, an outage may have begun, and no clock may run out."""


class BotJobs:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._think_ms = settings.think_ms
        self._writer = Writer(store, settings, partial(deliver_at_once, store))
        self._depths: dict[str, int] = {}

    def _begin(self, payload: MatchJob | BotMoveJob) -> None:
        self._depths = self._store.queues.begin_job()
        self._store.queues.return_share(payload["app"], payload["job"])

    def _match_of(self, payload: MatchJob) -> HostedMatch | None:
        """Unless it has moved on or gone."""
        with self._store.connection.failing_fast(payload["match_id"][0]):
            state = self._store.matches.load(payload["match_id"])
        if state is None or state["version"] != payload["version"]:
            return None
        return restore(state)

    def _thinker(self, queue: str) -> closing[Thinker]:
        """Only an all-bot match hurries for the sake of others like it."""
        patient = {BACKGROUND, REVIEWS} - {queue}
        waiting = sum(depth for name, depth in self._depths.items() if name not in patient)
        return closing(Thinker(self._store, self._think_ms, waiting))

    def turn(self, payload: MatchJob) -> None:
        self._begin(payload)
        hosted = self._match_of(payload)
        if hosted is None or (not hosted.bot_on_turn and self._gets_more_time(hosted)):
            return
        queue, until = queue_for(hosted), time.monotonic() + _RUN_SECONDS
        events = history.deal_events(self._store.matches, hosted)
        with self._thinker(queue) as bot:
            while (due := hosted.worker_needed_at()) is not None and due <= now_ms():
                seat, late = hosted.turn, not hosted.bot_on_turn
                assert seat is not None
                level = hosted.seats[seat].level or DEFAULT_LEVEL
                move = bot.choose(level, *history.seen_by(hosted, events, seat))
                change = (make_late_move if late else make_move)(hosted, seat, move)
                if not self._writer.commit(hosted, change):
                    return  # whoever got in first has called a worker if one is needed
                bot.tallies["moves:clock" if late else "moves:bot"] += 1
                events = history.since_the_deal(events + game_events(change.events))
                if time.monotonic() >= until or queue_for(hosted) != queue:
                    call_worker(self._store.queues, hosted)
                    return

    def _gets_more_time(self, hosted: HostedMatch) -> bool:
        hosted.outages, silent_ms = self._store.uptime.read(hosted.id[0])
        deadline, now, schedule = clocks.deadline_of(hosted) or 0, now_ms(), self._store.schedule
        if deadline > now:
            schedule.put_off(hosted.id, hosted.version, deadline, excused=True)
        elif silent_ms > _SILENCE_MS and not hosted.timed_out:
            # The longer the silence, the less often each waiting clock needs a job.
            pause = min(silent_ms // 2, 2000)
            schedule.put_off(hosted.id, hosted.version, now + pause, excused=False)
        else:
            return False
        return True

    def hint(self, payload: MatchJob) -> None:
        self._begin(payload)
        hosted = self._match_of(payload)
        if hosted is None or hosted.turn is None:
            return
        self._store.queues.advise(payload["job"], {"move": None}, SEARCH_SECONDS)
        events = history.deal_events(self._store.matches, hosted)
        with self._thinker(ADVICE) as bot:
            view, seen = history.seen_by(hosted, events, hosted.turn)
            advice = bot.advise("hard", view, seen, None, payload.get("candidates", False))
            self._store.queues.advise(payload["job"], advice, _HINT_KEPT_SECONDS)

    def bot_move(self, payload: BotMoveJob) -> None:
        self._begin(payload)
        with self._thinker(ADVICE) as bot:
            level, seed, ranked = (
                payload["level"],
                payload["seed"],
                payload.get("candidates", False),
            )
            advice = bot.advise(level, payload["view"], [], seed, ranked)
            self._store.queues.advise(payload["job"], advice, 10)
