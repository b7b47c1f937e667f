"""Reads a request's JSON and query, and names the field and the cause of anything wrong."""

import codecs
import json
import math
from collections.abc import Iterator
from itertools import islice
from typing import Any
from urllib.parse import parse_qsl
from wsgiref.types import WSGIEnvironment

import orjson
from marshmallow import Schema, ValidationError

from deathdeck import InvalidInput
from deathdeck.reading import Json, below
from deathdeck_service.problems import Problem

MAX_BODY_BYTES = 64 * 1024
_MAX_ERRORS = 20


def invalid(faults: list[tuple[str, str]]) -> Problem:
    errors = [
        {"pointer": pointer[:200].encode(errors="replace").decode(), "detail": detail}
        for pointer, detail in faults
    ]
    first = f"{errors[0]['pointer'] or 'The body'}: {errors[0]['detail']}"
    return Problem("invalid_request", first, errors=errors)


def read_body(environ: WSGIEnvironment, schema: Schema, *, needed: bool) -> Json:
    raw = _read_bytes(environ)
    if not raw and not needed:
        return {}
    media_type = environ.get("CONTENT_TYPE", "").partition(";")[0].strip().lower()
    is_json = media_type == "application/json" or media_type.endswith("+json")
    if raw and (not is_json or environ.get("HTTP_CONTENT_ENCODING", "identity") != "identity"):
        detail = "Send the body uncompressed, with Content-Type: application/json."
        raise Problem("unsupported_media_type", detail)
    body = _parse(raw.removeprefix(codecs.BOM_UTF8))
    if not isinstance(body, dict):
        raise InvalidInput("", "Must be a JSON object.")
    return _load(schema, body)


def read_query(environ: WSGIEnvironment) -> Json:
    query: Json = {}
    for name, value in parse_qsl(environ.get("QUERY_STRING", ""), keep_blank_values=True):
        if query.setdefault(name, value) != value:
            raise InvalidInput(below("", name), "Given more than once.")
    return query


def load_query(query: Json, schema: Schema) -> Json:
    return _load(schema, query) if query else {}


def _read_bytes(environ: WSGIEnvironment) -> bytes:
    too_large = int(environ.get("CONTENT_LENGTH") or 0) > MAX_BODY_BYTES
    try:
        raw: bytes = b"" if too_large else environ["wsgi.input"].read(MAX_BODY_BYTES + 1)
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
    if b"\0" in raw:
        cause = "it has NUL bytes, as UTF-16 does; send UTF-8"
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


def _load(schema: Schema, value: Json) -> Json:
    try:
        loaded: Json = schema.load(value)
    except ValidationError as error:
        raise invalid(list(islice(_faults(error.messages, ""), _MAX_ERRORS))) from None
    return loaded


def _faults(messages: object, pointer: str) -> Iterator[tuple[str, str]]:
    if isinstance(messages, dict):
        for key, inner in messages.items():
            if key == "_schema" and inner == ["Invalid input type."]:
                yield pointer, "Must be an object."
            else:
                yield from _faults(inner, below(pointer, key))
    elif isinstance(messages, list):
        for inner in messages:
            yield from _faults(inner, pointer)
    else:
        yield pointer, str(messages)
