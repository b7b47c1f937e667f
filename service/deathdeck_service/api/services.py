"""The parts that routes work with. `create_app` makes one set for each application."""

from dataclasses import dataclass

from flask import current_app

from deathdeck_service.api.gate import Gate
from deathdeck_service.api.limits import Limits
from deathdeck_service.api.metrics import Metrics
from deathdeck_service.matches.writer import Writer
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store


@dataclass(frozen=True)
class Services:
    settings: Settings
    store: Store
    writer: Writer
    gate: Gate
    limits: Limits
    metrics: Metrics


def services() -> Services:
    found: Services = current_app.extensions["deathdeck"]
    return found
