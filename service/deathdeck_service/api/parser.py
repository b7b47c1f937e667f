"""Reads a request's JSON and query for webargs, and names the field and the cause of any fault."""

import codecs
import json
import math
from collections.abc import Iterator
from itertools import islice
from typing import Any, NoReturn

import orjson
from flask import Request
from marshmallow import RAISE, Schema, ValidationError
from marshmallow.exceptions import SCHEMA
from webargs.flaskparser import FlaskParser

from deathdeck import InvalidInput
from deathdeck.validation import below
from deathdeck_service.api.schemas.base import NOT_AN_OBJECT
from deathdeck_service.api.unproxied import this_g, this_request
from deathdeck_service.api.unset import normalize_empty
from deathdeck_service.language import N_
from deathdeck_service.problems import Invalid, Problem

MAX_BODY_BYTES = 64 * 1024
_MAX_ERRORS = 20


class Parser(FlaskParser):
    """Leaves the body in `g.sent_body` as it came, and in `g.body` as it was loaded."""

    # A misspelt parameter is named, as a misspelt field is.
    DEFAULT_UNKNOWN_BY_LOCATION = {**FlaskParser.DEFAULT_UNKNOWN_BY_LOCATION, "query": RAISE}  # noqa: RUF012

    def get_default_request(self) -> Request:
        return this_request()

    def load_json(self, req: Request, schema: Schema) -> Any:
        raw = _read_bytes(req).removeprefix(codecs.BOM_UTF8)
        if not raw.strip():
            if any(field.required for field in schema.fields.values()):
                raise Problem("malformed_json", N_("The body is empty. Send a JSON object."))
            return {}
        is_json = req.mimetype == "application/json" or req.mimetype.endswith("+json")
        if not is_json or req.headers.get("Content-Encoding", "identity") != "identity":
            detail = "Send the body uncompressed, with Content-Type: application/json."
            raise Problem("unsupported_media_type", detail)
        return _parse(raw)

    def load_querystring(self, req: Request, schema: Schema) -> dict[str, str]:
        query = {}
        for name, values in req.args.lists():
            if name.startswith("_"):  # a cache buster
                continue
            if len(set(values)) > 1:
                raise InvalidInput(below("", name), "Given more than once.")
            query[name] = values[0]
        return query

    def parse(self, argmap: Any, req: Request | None = None, **options: Any) -> Any:
        loaded = super().parse(argmap, req, **options)
        if options.get("location") == "json":
            this_g().body = loaded
        return loaded

    def pre_load(self, location_data: Any, *, schema: Schema, location: str, **kwargs: Any) -> Any:
        if location == "json":
            this_g().sent_body = location_data
        return location_data if location == "headers" else normalize_empty(schema, location_data)

    def handle_error(self, error: ValidationError, *args: Any, **kwargs: Any) -> NoReturn:
        (messages,) = error.messages_dict.values()  # webargs files them under their location
        raise Invalid(list(islice(_faults(messages, ""), _MAX_ERRORS))) from None


def _read_bytes(req: Request) -> bytes:
    too_large = (req.content_length or 0) > MAX_BODY_BYTES
    try:
        raw = b"" if too_large else req.stream.read(MAX_BODY_BYTES + 1)
    except Exception:  # gunicorn has many kinds: a time-out, a bad chunk, a closed connection
        raise Problem("malformed_json", "The body did not arrive whole.") from None
    if too_large or len(raw) > MAX_BODY_BYTES:
        raise Problem("too_large", f"A body can have at most {MAX_BODY_BYTES} bytes.")
    return raw


def _parse(raw: bytes) -> Any:
    try:
        return orjson.loads(raw)
    except orjson.JSONDecodeError as error:
        cause = f"{error.msg} (line {error.lineno}, column {error.colno})"
    if json.detect_encoding(raw) != "utf-8" or raw.decode(errors="ignore").encode() != raw:
        raise Problem("malformed_json", N_("The body is not UTF-8. Encode it as UTF-8."))
    # orjson also refuses some well-formed JSON. The lenient parser can say which field it is in.
    try:
        fault = next(_unusable(json.loads(raw.decode(), parse_int=float), ""), None)
    except (ValueError, RecursionError):
        fault = None
    if fault:
        raise InvalidInput(*fault)
    raise Problem("malformed_json", f"The body is not JSON: {cause}.")


def _unusable(value: object, pointer: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, str) and any("\ud800" <= letter <= "\udfff" for letter in value):
        yield pointer, "Has half of a surrogate pair, which is not text."
    elif isinstance(value, float) and math.isinf(value):
        yield pointer, "This number is too large."
    elif isinstance(value, dict | list):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _unusable(key, below(pointer, key))
            yield from _unusable(member, below(pointer, key))


def _faults(messages: object, pointer: str) -> Iterator[tuple[str, str]]:
    if isinstance(messages, dict):
        for key, inner in messages.items():
            whole = key == SCHEMA and inner == [NOT_AN_OBJECT]
            yield from _faults(inner, pointer if whole else below(pointer, key))
    elif isinstance(messages, list):
        for inner in messages:
            yield from _faults(inner, pointer)
    else:
        yield pointer, messages if isinstance(messages, str) else str(messages)
