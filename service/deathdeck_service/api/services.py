"""The parts that routes work with. `create_app` makes one set for each application."""

from flask import current_app

from deathdeck_service.api.addresses import Addresses
from deathdeck_service.api.app_keys import AppKeys
from deathdeck_service.api.limits import Limits
from deathdeck_service.api.metrics import Metrics
from deathdeck_service.matches.writer import Writer
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store


class Services:
    def __init__(self, settings: Settings, store: Store) -> None:
        self.settings = settings
        self.store = store
        self.writer = Writer(store, settings)
        self.keys = AppKeys(store, settings)
        self.addresses = Addresses(settings.trusted_proxies)
        self.limits = Limits(store, settings.rate_limit)
        self.metrics = Metrics(store)


def services() -> Services:
    found: Services = current_app.extensions["deathdeck"]
    return found
