"""The OpenAPI document: flask-smorest's, with what is the same for all routes added once."""

import json
from copy import deepcopy
from functools import cached_property
from importlib.resources import files
from typing import Any

import flask_smorest  # type: ignore[import-untyped]
import orjson
from flask import Flask

from deathdeck_service import VERSION
from deathdeck_service.api.contract import components
from deathdeck_service.api.contract.operations import OperationsPlugin
from deathdeck_service.api.schemas.fields import Moment
from deathdeck_service.api.schemas.service import Problem

_ABOUT = """\
Death Joker, Triple Death and Life after Death: a referee that stores nothing, and matches with \
bots, clocks, streams and webhooks, for players with lists, quick play and ratings.

**Make a first move** on this page:

1. Open [Create a match](#/lobby/createMatch), press *Try it out*, and execute the example as it is.
2. Copy `seat_tokens[0].token` from the response, press *Authorize*, and paste it as `token`.
3. Open [Make a move](#/matches/makeMove), put the response's `match.id` in `match_id`, and execute.

If the server asks for a key, first give it under *Authorize* as `appKey`. This page cannot show a \
stream, since it waits for a response's end; use `curl -N` or an `EventSource`.

Event types, error codes and refusal reasons are open sets, and responses can gain fields: ignore \
what you do not know. Every error is `application/problem+json` with a stable `code`, and every \
response has an `X-Request-ID`."""
_SECTIONS = ("openapi", "info", "servers", "tags", "paths", "webhooks", "components")


class Api(flask_smorest.Api):  # type: ignore[misc]
    ERROR_SCHEMA = Problem
    DEFAULT_ERROR_RESPONSE_NAME = None

    def __init__(self, app: Flask) -> None:
        app.config.update(API_TITLE="Deathdeck", API_VERSION=VERSION, OPENAPI_VERSION="3.1.0")
        self._examples = json.loads(files(__name__).joinpath("examples.json").read_bytes())
        operations = OperationsPlugin(self._examples["operations"])
        self.operation_ids = operations.ids
        super().__init__(
            app,
            spec_kwargs={
                "marshmallow_plugin": components.SchemasPlugin(),
                "extra_plugins": [operations],
                "info": {"description": _ABOUT},
                "servers": [{"url": "/", "description": "The server that sent this document."}],
                "webhooks": components.webhook_items(self._examples["webhooks"]),
            },
        )
        self.register_field(Moment, "string", "date-time")
        self.ma_plugin.converter.add_attribute_function(components.use_named_type)
        components.register(self.spec, self._examples["problems"])

    @cached_property
    def document(self) -> bytes:
        made: dict[str, Any] = deepcopy(self.spec.to_dict())
        made["tags"].append(components.WEBHOOK_TAG)
        components.fit_to_generators(made, self._examples["problems"])
        style = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
        return orjson.dumps({section: made[section] for section in _SECTIONS}, option=style)
