"""Puts the API together."""

from functools import cache

import orjson
from flask import Flask, Response

from deathdeck_service.api.contract import Api
from deathdeck_service.api.envelope import Envelope
from deathdeck_service.api.gate import Gate
from deathdeck_service.api.limits import Limits
from deathdeck_service.api.metrics import Metrics
from deathdeck_service.api.routes import health, lobby, matches, pages, referee, streams
from deathdeck_service.api.services import Services
from deathdeck_service.matches.writer import Writer
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store


def create_app(settings: Settings, store: Store) -> Flask:
    app = Flask("deathdeck_service", static_folder=None)
    app.url_map.merge_slashes = False  # it would answer with a redirect in HTML
    metrics = Metrics(store)
    app.extensions["deathdeck"] = Services(
        settings,
        store,
        Writer(store, settings),
        Gate(store, settings),
        Limits(store, settings.rate_limit),
        metrics,
    )
    api = Api(app)
    for routes in (referee, lobby, matches, streams, health):
        api.register_blueprint(routes.blueprint)
    app.register_blueprint(pages.docs)
    if settings.play:
        app.register_blueprint(pages.table)

    @cache
    def contract() -> bytes:
        return orjson.dumps(api.contract(), option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)

    @app.get("/openapi.json")
    def send_contract() -> Response:
        return Response(contract(), content_type="application/json")

    app.wsgi_app = Envelope(app.wsgi_app, metrics, settings.cors_origins)  # type: ignore[method-assign]
    return app
