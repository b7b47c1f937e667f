"""Completes flask-smorest's OpenAPI document from the declarations of the operations."""

import json
from http import HTTPStatus
from importlib.resources import files
from typing import Any

import flask_smorest  # type: ignore[import-untyped]
from apispec.ext.marshmallow import MarshmallowPlugin
from flask import Flask

from deathdeck.games import GAMES
from deathdeck.reading import Json
from deathdeck_service import VERSION
from deathdeck_service.api.call import MAX_RETRY_KEY, MIN_SECRET_RETRY_KEY
from deathdeck_service.api.errors import handle_error
from deathdeck_service.api.operation import OPERATIONS, Operation
from deathdeck_service.api.schemas import matches, play, service
from deathdeck_service.problems import PROBLEM_JSON, STATUSES

_ABOUT = """\
Death Joker, Triple Death and Life after Death: a referee that stores nothing, and matches with \
bots, clocks, streams and webhooks.

Event types, error codes and refusal reasons are open sets, and answers can gain fields: ignore \
what you do not know. Every error is `application/problem+json` with a stable `code`."""

_SCHEMES = {
    "token": {
        "type": "http",
        "scheme": "bearer",
        "description": "A seat, host or watch token of the match.",
    },
    "appKey": {
        "type": "apiKey",
        "in": "header",
        "name": "X-API-Key",
        "description": "An app's secret or publishable key, where the server asks for one.",
    },
    "ticket": {
        "type": "apiKey",
        "in": "query",
        "name": "ticket",
        "description": "A short-lived ticket from `createTicket`.",
    },
}
_SECURITY: dict[str, list[Json]] = {
    "probe": [],
    "anyone": [{}, {"appKey": []}],
    "key": [{"appKey": []}, {}],
    "token": [{"token": []}],
    "token or ticket": [{"token": []}, {"ticket": []}],
}
_PATH_PARAMETERS: dict[str, Json] = {
    "game": {"description": "The game's id.", "schema": {"type": "string", "enum": list(GAMES)}},
    "match_id": {"description": "The match's id.", "schema": {"type": "string"}},
    "seat": {"description": "The seat's number.", "schema": {"type": "integer", "minimum": 0}},
}


def header(name: str, description: str, **schema: object) -> Json:
    about = {"name": name, "in": "header", "description": description}
    return {**about, "schema": {"type": "string", **schema}}


def _ref(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


def _table_property(converter: Any, field: Any, **kwargs: Any) -> Json:
    if not isinstance(field, play.Table):
        return {}
    kwargs["ret"].pop("type", None)
    return {"anyOf": [_ref("Table"), {"type": "null"}]} if field.allow_none else _ref("Table")


class _Schemas(MarshmallowPlugin):
    def schema_helper(self, name: str, _: Any, schema: Any = None, **kwargs: Any) -> Any:  # type: ignore[override]
        described = super().schema_helper(name, _, schema=schema, **kwargs)  # type: ignore[no-untyped-call]
        if schema is None:
            return described
        if described.get("additionalProperties") is not False:
            described.pop("additionalProperties", None)
        return {"description": schema.__doc__, **described}


class Api(flask_smorest.Api):  # type: ignore[misc]
    def __init__(self, app: Flask) -> None:
        app.config.update(API_TITLE="Deathdeck", API_VERSION=VERSION, OPENAPI_VERSION="3.1.0")
        super().__init__(
            app,
            spec_kwargs={
                "marshmallow_plugin": _Schemas(),
                "info": {"description": _ABOUT},
                "servers": [{"url": "/", "description": "The server that sent this document."}],
            },
        )
        self.ma_plugin.converter.add_attribute_function(_table_property)

    def _register_error_handlers(self) -> None:
        self._app.register_error_handler(Exception, handle_error)

    def contract(self) -> Json:
        """Made on first request, since most processes are never asked for it."""
        components, resolver = self.spec.components, self.ma_plugin.resolver
        for schema in (*play.TABLES.values(), matches.StreamMessage, service.Webhook):
            resolver.resolve_schema_dict(schema)
        examples = json.loads(files(__package__).joinpath("examples.json").read_text("utf-8"))
        paths = {
            path: {
                method: found
                | _describe(OPERATIONS[found["operationId"]], path, resolver, examples)
                for method, found in item.items()
                if method != "parameters"
            }
            for path, item in self.spec.to_dict()["paths"].items()
        }
        variants = {kind: _ref(type(schema).__name__) for kind, schema in play.TABLES.items()}
        table = {
            "description": "Exactly what everyone at the table knows.",
            "oneOf": list(variants.values()),
            "discriminator": {
                "propertyName": "kind",
                "mapping": {kind: ref["$ref"] for kind, ref in variants.items()},
            },
        }
        schemas = dict(sorted({**components.schemas, "Table": table}.items()))
        document: Json = self.spec.to_dict()
        return {
            **{key: document[key] for key in ("openapi", "info", "servers", "tags")},
            "paths": paths,
            "webhooks": {"notice": {"post": _webhook(examples)}},
            "components": {"schemas": schemas, "securitySchemes": _SCHEMES},
        }


def _content(media_type: str, schema: Json, example: object) -> Json:
    return {media_type: {"schema": schema} | ({} if example is None else {"example": example})}


def _describe(operation: Operation, path: str, resolver: Any, examples: Json) -> Json:
    shown = examples.get(operation.id, {})
    parameters = [
        {"name": name, "in": "path", "required": True, **about}
        | ({"example": shown["path"][name]} if "path" in shown else {})
        for name, about in _PATH_PARAMETERS.items()
        if f"{{{name}}}" in path
    ]
    if operation.query:
        parameters += resolver.resolve_parameters([{"in": "query", "schema": operation.query}])
    parameters += [*operation.parameters, *_common_headers(operation)]

    success: Json = {"description": HTTPStatus(operation.status).phrase}
    if isinstance(operation.answer, dict):
        success["content"] = {
            media_type: about | ({"example": shown["answer"]} if "answer" in shown else {})
            for media_type, about in operation.answer.items()
        }
    elif operation.answer:
        schema = resolver.resolve_schema_dict(operation.answer)
        success["content"] = _content("application/json", schema, shown.get("answer"))
    if operation.retries:
        repeated = "`true` if this is the stored answer to an earlier request with the same key."
        success["headers"] = {
            "Idempotent-Replayed": {"description": repeated, "schema": {"type": "string"}}
        }
    problem = resolver.resolve_schema_dict(service.Problem)
    described = {
        "security": _SECURITY[operation.access],
        "parameters": parameters,
        "responses": {str(operation.status): success, **_errors(operation, problem, examples)},
    }
    if operation.body:
        schema = resolver.resolve_schema_dict(operation.body)
        content = _content("application/json", schema, shown.get("body"))
        described["requestBody"] = {"required": operation.needs_body, "content": content}
    return described


def _common_headers(operation: Operation) -> list[Json]:
    if operation.access == "probe":
        return []
    headers = [header("Accept-Language", "`en` (the default), `sr` (Latin script) or `ru`.")]
    if operation.retries:
        about = "A repeat with this key gets the first answer and does nothing. Use a new UUID."
        least = 1 if operation.access == "token" else MIN_SECRET_RETRY_KEY
        limits = {"minLength": least, "maxLength": MAX_RETRY_KEY, "pattern": "^[ -~]+$"}
        headers.append(header("Idempotency-Key", about, **limits))
    return headers


def _errors(operation: Operation, problem: Json, examples: Json) -> Json:
    codes = {"bad_request", *operation.errors}
    if operation.access != "probe":
        codes |= {"invalid_request", "rate_limited", "unavailable"}
    if operation.access not in ("probe", "anyone"):
        codes.add("unauthorized")
    if "<" in operation.path:
        codes.add("not_found")
    if operation.method == "POST":
        codes |= {"malformed_json", "too_large", "unsupported_media_type"}
    if operation.retries:
        codes.add("idempotency_conflict")
    responses: Json = {}
    for status in sorted({STATUSES[code] for code in codes}):
        mine = [code for code in STATUSES if code in codes and STATUSES[code] == status]
        example = examples.get("problems", {}).get(mine[0])
        responses[str(status)] = {
            "description": ", ".join(f"`{code}`" for code in mine),
            "content": _content(PROBLEM_JSON, problem, example),
        }
        if status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
            wait = {"description": "Seconds to wait.", "schema": {"type": "integer"}}
            responses[str(status)]["headers"] = {"Retry-After": wait}
    return responses


def _webhook(examples: Json) -> Json:
    headers = [
        header("webhook-id", "The same on every attempt, so that repeats can be dropped."),
        header("webhook-timestamp", "The time of this attempt, in seconds since 1970."),
        header("webhook-signature", "As the Standard Webhooks specification says."),
    ]
    content = _content("application/json", _ref("Webhook"), examples.get("webhook"))
    return {
        "operationId": "receiveWebhook",
        "summary": "Hear of a turn, or of the end of a deal or match",
        "description": "Sent to a match's `webhook_url`, at least once.",
        "tags": ["matches"],
        "security": [],
        "parameters": [about | {"required": True} for about in headers],
        "requestBody": {"required": True, "content": content},
        "responses": {
            "204": {"description": "Any 2xx accepts the webhook."},
            "410": {"description": "Drops it. Any other answer means that it is sent again."},
        },
    }
