"""The jobs in which a bot thinks: turns, hints and moves on request."""

import time
from contextlib import closing

from deathdeck_service.clock import now_ms
from deathdeck_service.jobs.thinking import Thinker
from deathdeck_service.matches import history
from deathdeck_service.matches.dispatch import SEARCH_SECONDS, call_worker
from deathdeck_service.matches.hosted import HostedMatch
from deathdeck_service.matches.lobby import DEFAULT_LEVEL
from deathdeck_service.matches.play import make_late_move, make_move
from deathdeck_service.matches.stored import restore
from deathdeck_service.matches.writer import Writer
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store
from deathdeck_service.store.queues import BACKGROUND, TURNS
from deathdeck_service.store.values import BotMoveJob, MatchJob

_RUN_SECONDS = 0.1
"""After this long a job goes to the back of the queue, so that no match starves the rest."""
_HINT_KEPT_SECONDS = 24 * 3600


class BotJobs:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._think_ms = settings.think_ms
        self._writer = Writer(store, settings)

    def _begin(self, payload: MatchJob) -> HostedMatch | None:
        """The job's match, unless it has moved on or gone."""
        self._store.queues.return_share(payload["app"], payload["job"])
        state = self._store.matches.load(payload["match_id"])
        if state is None or state["version"] != payload["version"]:
            return None
        return restore(state)

    def turn(self, payload: MatchJob) -> None:
        hosted = self._begin(payload)
        if hosted is None:
            return
        until = time.monotonic() + _RUN_SECONDS
        events = history.deal_events(self._store.matches, hosted)
        queue = TURNS if hosted.has_player else BACKGROUND
        with closing(Thinker(self._store, self._think_ms, queue)) as bot:
            while (due := hosted.worker_needed_at()) is not None and due <= now_ms():
                seat, late = hosted.turn, not hosted.bot_on_turn
                assert seat is not None
                level = hosted.seats[seat].level or DEFAULT_LEVEL
                move = bot.choose(level, *history.seen_by(hosted, events, seat))
                change = (make_late_move if late else make_move)(hosted, seat, move)
                if not self._writer.commit(hosted, change):
                    return  # whoever got in first has called a worker if one is needed
                bot.tallies["moves:clock" if late else "moves:bot"] += 1
                events = history.since_the_deal(events + change.events)
                if time.monotonic() >= until:
                    call_worker(self._store.queues, hosted)
                    return

    def hint(self, payload: MatchJob) -> None:
        hosted = self._begin(payload)
        if hosted is None or hosted.turn is None:
            return
        self._store.queues.advise(payload["job"], None, SEARCH_SECONDS)
        events = history.deal_events(self._store.matches, hosted)
        with closing(Thinker(self._store, self._think_ms)) as bot:
            move = bot.choose("hard", *history.seen_by(hosted, events, hosted.turn))
            self._store.queues.advise(payload["job"], move, _HINT_KEPT_SECONDS)

    def bot_move(self, payload: BotMoveJob) -> None:
        self._store.queues.return_share(payload["app"], payload["job"])
        with closing(Thinker(self._store, self._think_ms)) as bot:
            move = bot.choose(payload["level"], payload["view"], [], payload["seed"])
            self._store.queues.advise(payload["job"], move, 10)
