"""The parts that routes work with. `create_app` makes one set for each application."""

import threading
from functools import partial

from flask import current_app

from deathdeck_service.api.addresses import Addresses
from deathdeck_service.api.app_keys import AppKeys
from deathdeck_service.api.limits import Limits
from deathdeck_service.api.metrics import Metrics
from deathdeck_service.matches.waiters import Waiters
from deathdeck_service.matches.writer import Writer
from deathdeck_service.players.erasure import Eraser
from deathdeck_service.players.facts import deliver_at_once
from deathdeck_service.players.identity import Identity
from deathdeck_service.players.seeks import QuickPlay
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store
from deathdeck_service.store.loops import start_loop
from deathdeck_service.store.uptime import PULSE_SECONDS

_CHECK_SECONDS = 5


class Services:
    def __init__(self, settings: Settings, store: Store) -> None:
        self.settings = settings
        self.store = store
        self.writer = Writer(store, settings, partial(deliver_at_once, store))
        self.identity = Identity(store, settings)
        self.quick_play = QuickPlay(store, self.writer)
        self.eraser = Eraser(store, self.writer, self.quick_play)
        self.keys = AppKeys(store, settings)
        self.addresses = Addresses(settings.trusted_proxies)
        self.limits = Limits(store, settings.rate_limit)
        self.metrics = Metrics(store)
        self.waiters = Waiters(store, settings)
        self._stopped = threading.Event()

    def start(self) -> None:
        """Begins what a serving process does between requests."""
        connection, stopped = self.store.connection, self._stopped
        start_loop(
            connection, lambda _: self.store.check(), _CHECK_SECONDS, "Redis cannot serve", stopped
        )
        start_loop(
            connection, self.store.uptime.pulse, PULSE_SECONDS, "turn clocks are held", stopped
        )
        self.store.start_monitor(stopped)
        self.waiters.start()

    def stop(self) -> None:
        self._stopped.set()
        self.waiters.close()


def services() -> Services:
    found: Services = current_app.extensions["deathdeck"]
    return found
