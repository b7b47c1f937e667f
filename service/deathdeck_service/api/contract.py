"""Completes flask-smorest's OpenAPI document from the declarations of the operations."""

import json
from http import HTTPStatus
from importlib.resources import files
from typing import Any

import flask_smorest  # type: ignore[import-untyped]
from apispec.ext.marshmallow import MarshmallowPlugin
from flask import Flask

from deathdeck.bots import LEVELS
from deathdeck.games import GAMES
from deathdeck.moves import TYPES
from deathdeck.options import DISCARD
from deathdeck.piles.state import KNOCK_NAMES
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
what you do not know. Every error is `application/problem+json` with a stable `code`, and every \
answer has an `X-Request-ID`."""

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
_ENUMS = {
    "GameId": ("One of the games.", list(GAMES)),
    "Level": ("How well a bot plays.", list(LEVELS)),
    "MoveType": ("What a move does.", list(TYPES)),
    "Knock": ("Whether a seat has knocked (D14).", list(KNOCK_NAMES)),
    "Discard": ("Whether seats choose their discards (L3).", list(DISCARD.choices)),
    "SeatKind": ("Who plays a seat.", list(matches.KINDS)),
    "MatchStatus": ("Where a match stands.", list(matches.MATCH_STATUSES)),
    "HintStatus": ("Whether a hint is there yet.", list(matches.HINT_STATUSES)),
}
"""Named, or a generator makes up a type for each use, and three for a use that can be null."""
_HEADING = ("operationId", "summary", "description", "tags")
_SMOREST_OWN = ("Error", "PaginationMetadata")
_PATH_PARAMETERS: dict[str, Json] = {
    "game": {"description": "The game's id.", "schema": {"$ref": "#/components/schemas/GameId"}},
    "match_id": {"description": "The match's id.", "schema": {"type": "string"}},
    "seat": {"description": "The seat's number.", "schema": {"type": "integer", "minimum": 0}},
}


def header(name: str, description: str, **schema: object) -> Json:
    about = {"name": name, "in": "header", "description": description}
    return {**about, "schema": {"type": "string", **schema}}


def _ref(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


# OpenAPI 3.1 cannot say which is meant, and tools differ: generators read the schema of an event
# stream as that of its whole text, and validators as that of each event.
EVENT_STREAM = {
    "text/event-stream": {"schema": {"anyOf": [{"type": "string"}, _ref("ServerSentEvent")]}}
}
_SERVER_SENT_EVENT = {
    "description": "One message of a stream, as an event parser gives it.",
    "type": "object",
    "properties": {
        "id": {"description": "The version.", "type": "string"},
        "data": {
            "description": "A `StreamMessage`, as JSON.",
            "type": "string",
            "contentMediaType": "application/json",
            "contentSchema": _ref("StreamMessage"),
        },
    },
    "required": ["data", "id"],
}


def _named_property(converter: Any, field: Any, ret: Json) -> Json:
    """Swaps what apispec has written of a field, `ret`, for the name of its type."""
    values = [value for value in ret.get("enum", ()) if value is not None]
    enum = next((name for name, (_, members) in _ENUMS.items() if members == values), None)
    name = "Table" if isinstance(field, play.Table) else enum
    if name is None:
        return {}
    ret.pop("type", None)
    ret.pop("enum", None)
    return {"anyOf": [_ref(name), {"type": "null"}]} if field.allow_none else _ref(name)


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
        self.ma_plugin.converter.add_attribute_function(_named_property)

    def _register_error_handlers(self) -> None:
        self._app.register_error_handler(Exception, handle_error)

    def contract(self) -> Json:
        """Made on first request, since most processes are never asked for it."""
        resolver = self.ma_plugin.resolver
        for schema in (*play.TABLES.values(), matches.StreamMessage, service.Webhook):
            resolver.resolve_schema_dict(schema)
        examples = json.loads(files(__package__).joinpath("examples.json").read_text("utf-8"))
        paths = {
            path: {
                method: {key: found[key] for key in _HEADING}
                | _describe(OPERATIONS[found["operationId"]], path, resolver, examples)
                for method, found in item.items()
                if method != "parameters"
            }
            for path, item in self.spec.to_dict()["paths"].items()
        }
        schemas = _schemas(self.spec.components.schemas)
        listed = {code for operation in OPERATIONS.values() for code in _codes(operation)}
        problems = examples["problems"]
        schemas["Problem"]["examples"] = [problems[code] for code in problems if code not in listed]
        document: Json = self.spec.to_dict()
        return {
            **{key: document[key] for key in ("openapi", "info", "servers", "tags")},
            "paths": paths,
            "webhooks": {"notice": {"post": _webhook(examples["webhooks"])}},
            "components": {
                "schemas": schemas,
                "examples": {
                    code: {"value": problems[code]} for code in problems if code in listed
                },
                "securitySchemes": _SCHEMES,
            },
        }


def _schemas(made: Json) -> Json:
    schemas = {name: schema for name, schema in made.items() if name not in _SMOREST_OWN}
    for name, (description, members) in _ENUMS.items():
        schemas[name] = {"description": description, "type": "string", "enum": members}
    schemas["ServerSentEvent"] = _SERVER_SENT_EVENT
    variants = {kind: _ref(type(schema).__name__) for kind, schema in play.TABLES.items()}
    schemas["Table"] = {
        "description": "Exactly what everyone at the table knows.",
        "oneOf": list(variants.values()),
        "discriminator": {
            "propertyName": "kind",
            "mapping": {kind: ref["$ref"] for kind, ref in variants.items()},
        },
    }
    return dict(sorted(schemas.items()))


def _example(shown: Json, part: str) -> Json:
    """A new operation has none until they are captured again."""
    return {"example": shown[part]} if part in shown else {}


def _answer_header(description: str, kind: str = "string") -> Json:
    return {"description": description, "schema": {"type": kind}}


def _describe(operation: Operation, path: str, resolver: Any, examples: Json) -> Json:
    shown = examples["operations"].get(operation.id, {})
    parameters = [
        {"name": name, "in": "path", "required": True, **about, **_example(shown, name)}
        for name, about in _PATH_PARAMETERS.items()
        if f"{{{name}}}" in path
    ]
    if operation.query:
        parameters += resolver.resolve_parameters([{"in": "query", "schema": operation.query}])
    parameters += [*operation.parameters, *_common_headers(operation)]
    described: Json = {"security": _SECURITY[operation.access], "parameters": parameters}
    if operation.body:
        body = {"schema": resolver.resolve_schema_dict(operation.body), **_example(shown, "body")}
        content = {"application/json": body}
        described["requestBody"] = {"required": operation.needs_body, "content": content}
    described["responses"] = {
        str(operation.status): _success(operation, resolver, shown),
        **_errors(operation, resolver.resolve_schema_dict(service.Problem)),
    }
    return described


def _success(operation: Operation, resolver: Any, shown: Json) -> Json:
    success: Json = {"description": HTTPStatus(operation.status).phrase}
    answer = operation.answer
    if isinstance(answer, type):
        success["description"] = answer.__doc__
        answer = {"application/json": {"schema": resolver.resolve_schema_dict(answer)}}
    if answer:
        example = _example(shown, "answer")
        success["content"] = {media_type: about | example for media_type, about in answer.items()}
    headers = {}
    if operation.status == HTTPStatus.CREATED:
        headers["Location"] = _answer_header("The path of the new match.")
    if operation.retries:
        repeated = "`true` if this is the stored answer to an earlier request with the same key."
        headers["Idempotent-Replayed"] = _answer_header(repeated)
    return success | ({"headers": headers} if headers else {})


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


def _codes(operation: Operation) -> list[str]:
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
    return [code for code in STATUSES if code in codes]


def _errors(operation: Operation, problem: Json) -> Json:
    codes = _codes(operation)
    responses: Json = {}
    for status in sorted({STATUSES[code] for code in codes}):
        mine = [code for code in codes if STATUSES[code] == status]
        examples = {code: {"$ref": f"#/components/examples/{code}"} for code in mine}
        responses[str(status)] = {
            "description": ", ".join(f"`{code}`" for code in mine),
            "content": {PROBLEM_JSON: {"schema": problem, "examples": examples}},
        }
        if status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
            wait = _answer_header("Seconds to wait.", "integer")
            responses[str(status)]["headers"] = {"Retry-After": wait}
    return responses


def _webhook(bodies: Json) -> Json:
    headers = [
        header("webhook-id", "The same on every attempt, so that repeats can be dropped."),
        header("webhook-timestamp", "The time of this attempt, in seconds since 1970."),
        header("webhook-signature", "As the Standard Webhooks specification says."),
    ]
    examples = {kind: {"value": body} for kind, body in bodies.items()}
    content = {"application/json": {"schema": _ref("Webhook"), "examples": examples}}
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
