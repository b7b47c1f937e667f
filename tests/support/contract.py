"""Checks answers against the committed contract, with undocumented fields refused too."""

import json
import re
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import jsonschema_rs

CONTRACT_PATH = Path(__file__).parents[2] / "openapi/openapi.json"


@cache
def contract():
    return json.loads(CONTRACT_PATH.read_text())


@cache
def _validator(name):
    """A table must fit the schema of its own kind, as well as the flat one."""
    schemas = {
        key: schema | ({"additionalProperties": False} if "properties" in schema else {})
        for key, schema in contract()["components"]["schemas"].items()
    }
    document = {"$ref": f"#/components/schemas/{name}", "components": {"schemas": schemas}}
    return jsonschema_rs.Draft202012Validator(document, validate_formats=True)


def check_shape(name, value):
    _validator(name).validate(value)


def json_examples(requests=True):
    """Each captured body, with the name of its schema."""
    for item in (*contract()["paths"].values(), *contract()["webhooks"].values()):
        for operation in item.values():
            parts = list(operation["responses"].values())
            if requests or item in contract()["webhooks"].values():
                parts.append(operation.get("requestBody", {}))
            for part in parts:
                if media := part.get("content", {}).get("application/json"):
                    name = media["schema"]["$ref"].rpartition("/")[2]
                    examples = media.get("examples") or {"": {"value": media["example"]}}
                    yield from ((name, example["value"]) for example in examples.values())
    for example in contract()["components"]["examples"].values():
        yield "Problem", example["value"]


@cache
def _patterns():
    return [
        (re.compile(re.sub(r"\{\w+\}", "[^/]+", path)), item)
        for path, item in contract()["paths"].items()
    ]


def operation_at(method, url):
    path = urlsplit(url).path
    item = next((item for pattern, item in _patterns() if pattern.fullmatch(path)), {})
    return item.get(method.lower())


def check_response(response):
    operation = operation_at(response.request.method, response.url)
    media_type = response.headers.get("Content-Type", "").partition(";")[0]
    if response.status_code >= 400:
        assert media_type == "application/problem+json", response.text
        check_shape("Problem", response.json())
        assert response.json()["status"] == response.status_code
    if operation is None:
        return
    promised = operation["responses"].get(str(response.status_code))
    assert promised, f"{operation['operationId']} answered {response.status_code}: {response.text}"
    if "Retry-After" in promised.get("headers", {}):
        assert int(response.headers["Retry-After"]) >= 1
    if response.status_code >= 400:
        assert f"`{response.json()['code']}`" in promised["description"], response.text
    elif "content" not in promised:
        assert not response.content
    elif reference := promised["content"][media_type]["schema"].get("$ref"):
        check_shape(reference.rpartition("/")[2], response.json())
