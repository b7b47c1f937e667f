"""Sorts webhooks by receiver, gives each receiver its own senders, and decides on retries."""

import random
import threading
import time
from collections import Counter, defaultdict
from contextlib import suppress
from copy import deepcopy

from deathdeck_service.clock import now_ms
from deathdeck_service.jobs.delivery import DELIVERED, Result, Sender
from deathdeck_service.jobs.failures import contained
from deathdeck_service.logs import should_log, warn
from deathdeck_service.matches.webhooks import hosts_of, may_call
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store
from deathdeck_service.store.errors import REDIS_ERRORS, Damaged
from deathdeck_service.store.keyspace import NO_APP
from deathdeck_service.store.loops import log_errors, start_loop
from deathdeck_service.store.values.apps import WEBHOOK, PendingWebhook

BACK_OFF_SECONDS = (1, 5, 30, 120, 600, 1800, 3600, 7200, 14400, 28800, 43200)
AT_ONCE_PER_RECEIVER = 16
_AT_ONCE = 256
"""Beyond this, a receiver gets a sender only if it has none."""
_TICK_SECONDS = 0.15
_SORTING_LEASE_MS = 5000
_SPARE_LEASE_SECONDS = 5
_GONE, _STOPPED = "410", "stopped by a 410"


class Courier:
    """A webhook stays in Redis until its receiver has accepted it, so a crash loses none."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._settings = settings
        self._sender = Sender(settings.webhook_timeout_seconds)
        self._lease_ms = (settings.webhook_timeout_seconds + _SPARE_LEASE_SECONDS) * 1000
        self._senders: Counter[str] = Counter()

    def keep_sending(self) -> None:
        start_loop(self._store.connection, self._sort, _TICK_SECONDS, "could not sort webhooks")
        while True:
            with log_errors("could not start webhooks"):
                self._start_senders()
            time.sleep(_TICK_SECONDS)

    def _sort(self, buckets: str) -> None:
        while claimed := self._store.schedule.claim_outbox(buckets, _SORTING_LEASE_MS):
            for bucket, entries in claimed.items():
                self._sort_outbox(bucket, entries)

    def _sort_outbox(self, bucket: str, entries: list[str]) -> None:
        by_receiver: defaultdict[str, list[str]] = defaultdict(list)
        done: list[str] = []
        for stored in entries:
            with contained("a webhook could not be read", None):
                try:
                    by_receiver[_receiver_of(WEBHOOK.decode(stored))].append(stored)
                except (Damaged, KeyError):
                    warn("a damaged webhook was dropped")
                done.append(stored)
        for receiver, webhooks in by_receiver.items():
            if dropped := self._store.receivers.add(receiver, webhooks):
                self._tally("dropped", dropped)
                if should_log("too many", receiver):
                    warn("a receiver has too many webhooks waiting", receiver=receiver)
        self._store.schedule.clear_outbox(bucket, done)

    def _start_senders(self) -> None:
        for receiver in self._store.receivers.with_webhooks_due():
            most = AT_ONCE_PER_RECEIVER if self._senders.total() < _AT_ONCE else 1
            if (room := most - self._senders[receiver]) > 0:
                for stored in self._store.receivers.claim(receiver, room, self._lease_ms):
                    self._senders[receiver] += 1
                    threading.Thread(
                        target=self._serve, args=(receiver, stored), daemon=True
                    ).start()

    def _serve(self, receiver: str, first: str) -> None:
        """Goes on to the receiver's next webhooks, so that the tick does not limit the rate."""
        claimed = [first]
        with log_errors("could not send a webhook"):
            while claimed:
                webhook = WEBHOOK.decode(claimed[0])
                match_id = webhook["body"]["data"]["match_id"]
                with contained("could not send a webhook", match_id, redis_too=True):
                    self._settle(receiver, claimed[0], webhook, self._try(webhook))
                claimed = self._store.receivers.claim(receiver, 1, self._lease_ms)
        self._senders[receiver] -= 1

    def _try(self, webhook: PendingWebhook) -> Result:
        app, url, own = webhook["app"], webhook["url"], self._settings.webhook_secret
        if not may_call(url, self._settings.webhook_hosts):
            return Result("host not allowed")
        if self._store.receivers.is_stopped(app, url):
            return Result(_STOPPED)
        secrets = self._store.apps.webhook_secrets(app) if app else [own] if own else []
        return self._sender.send(self._named(webhook), secrets) if secrets else Result("no secret")

    def _named(self, webhook: PendingWebhook) -> PendingWebhook:
        """A copy, since a retry is stored without its players' names too."""
        named = deepcopy(webhook)
        seats = named["body"]["data"]["seats"]
        players = self._store.players.profiles(seat.get("player_id") for seat in seats)
        for seat in seats:
            if player := players.get(seat.get("player_id") or ""):
                seat["name"] = player["name"]
                seat["reference"] = seat["reference"] or player["reference"]
        return named

    def _settle(self, receiver: str, stored: str, webhook: PendingWebhook, result: Result) -> None:
        receivers, outcome, attempt = self._store.receivers, result.outcome, webhook["attempt"]
        if outcome == _GONE:
            receivers.stop(webhook["app"], webhook["url"])
        if outcome in (DELIVERED, _GONE, _STOPPED) or attempt >= len(BACK_OFF_SECONDS):
            receivers.forget(receiver, stored)
            self._tally("delivered" if outcome == DELIVERED else "dropped")
        else:
            pause = max(BACK_OFF_SECONDS[attempt] * random.uniform(1, 1.2), result.retry_after)
            again = WEBHOOK.encode({**webhook, "attempt": attempt + 1})
            receivers.retry(receiver, stored, now_ms() + round(pause * 1000), again)
            self._tally("retried")
        if outcome != DELIVERED and (outcome != _STOPPED or should_log(_STOPPED, receiver)):
            facts = {"webhook_id": webhook["id"], "app": webhook["app"], "reason": result.reason}
            warn("a webhook failed", None, outcome=outcome, **facts)

    def _tally(self, outcome: str, count: int = 1) -> None:
        with suppress(*REDIS_ERRORS):
            self._store.counters.tally({f"webhooks:{outcome}": count})


def _receiver_of(webhook: PendingWebhook) -> str:
    return f"{webhook['app'] or NO_APP} {max(hosts_of(webhook['url']), default='')}"
