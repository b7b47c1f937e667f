"""The contract's named parts: schemas, enums, ways to authenticate, and the webhook."""

from typing import Any, get_args

from apispec import APISpec
from apispec.ext.marshmallow import MarshmallowPlugin

from deathdeck.bots import LEVELS
from deathdeck.games import GAMES
from deathdeck.moves import TYPES
from deathdeck.types import Knock
from deathdeck_service.api.contract.operations import Node, header
from deathdeck_service.api.schemas import matches, play, service
from deathdeck_service.api.schemas.options import OPTION_CHOICES
from deathdeck_service.matches.hosted import STATUSES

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
_ENUMS = {
    "GameId": ("One of the games.", list(GAMES)),
    "Level": ("How well a bot plays.", list(LEVELS)),
    "MoveType": ("What a move does.", list(TYPES)),
    "Knock": ("Whether a seat has knocked (D14).", list(get_args(Knock))),
    "SeatKind": ("Who plays a seat.", list(matches.KINDS)),
    "MatchStatus": ("Where a match stands.", list(STATUSES)),
    "HintStatus": ("Whether a hint is there yet.", list(matches.HINT_STATUSES)),
    **{name.title().replace("_", ""): enum for name, enum in OPTION_CHOICES.items()},
}
"""Named, or a generator makes up a type for each use, and three for a use that can be null."""
_UNUSED_PROBLEMS = ("method_not_allowed", "internal_error")
"""No operation lists these, so their examples go with the schema."""


def _ref(name: str) -> Node:
    return {"$ref": f"#/components/schemas/{name}"}


# OpenAPI 3.1 cannot say which is meant, and tools differ: generators read the schema of an event
# stream as that of its whole text, and validators as that of each event.
EVENT_STREAM = {"anyOf": [{"type": "string"}, _ref("ServerSentEvent")]}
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


def name_the_type(converter: Any, field: Any, ret: Node) -> Node:
    """Swaps what apispec has written of a field, `ret`, for the name of its type."""
    # Generators take a default for a value that is always there, or that they should send.
    ret.pop("default", None)
    values = [value for value in ret.get("enum", ()) if value is not None]
    enum = next((name for name, (_, members) in _ENUMS.items() if members == values), None)
    name = "Table" if isinstance(field, play.Table) else enum
    if name is None:
        return {}
    ret.pop("type", None)
    ret.pop("enum", None)
    return {"anyOf": [_ref(name), {"type": "null"}]} if field.allow_none else _ref(name)


class SchemasPlugin(MarshmallowPlugin):
    """Describes a schema by its docstring."""

    def schema_helper(self, name: str, _: Any, schema: Any = None, **kwargs: Any) -> Any:  # type: ignore[override]
        described = super().schema_helper(name, _, schema=schema, **kwargs)  # type: ignore[no-untyped-call]
        return described and {"description": schema.__doc__, **described}


def register(spec: APISpec, problems: Node) -> None:
    """Adds the parts that no route names."""
    for name, scheme in _SCHEMES.items():
        spec.components.security_scheme(name, scheme)
    for code in (code for code in problems if code not in _UNUSED_PROBLEMS):
        spec.components.example(code, {"value": problems[code]})
    for name, (description, members) in _ENUMS.items():
        spec.components.schema(
            name, {"description": description, "type": "string", "enum": members}
        )
    for schema in (*play.TABLES.values(), matches.StreamMessage(), service.Webhook()):
        spec.components.schema(type(schema).__name__, schema=schema)
    spec.components.schema("ServerSentEvent", _SERVER_SENT_EVENT)
    variants = {kind: _ref(type(schema).__name__) for kind, schema in play.TABLES.items()}
    mapping = {kind: ref["$ref"] for kind, ref in variants.items()}
    table = {
        "description": "Exactly what everyone at the table knows.",
        "oneOf": list(variants.values()),
        "discriminator": {"propertyName": "kind", "mapping": mapping},
    }
    spec.components.schema("Table", table)


def tidy(made: Node, problems: Node) -> Node:
    schemas = dict(sorted(made["schemas"].items()))
    del schemas["PaginationMetadata"]  # flask-smorest's own, which no route uses
    schemas["Problem"]["examples"] = [problems[code] for code in sorted(_UNUSED_PROBLEMS)]
    return made | {"schemas": schemas}


def webhook(bodies: Node) -> Node:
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
