"""Lists what in openapi.json would break a client of the last release, released.json.

python openapi/compatibility.py            exits with 1 if anything would
python openapi/compatibility.py --freeze   at a release: openapi.json becomes released.json
"""

import argparse
import json
import math
import re
import shutil
import sys
from pathlib import Path

CURRENT = Path(__file__).with_name("openapi.json")
RELEASED = Path(__file__).with_name("released.json")

FLOORS = ("minimum", "minLength", "minItems")
CEILINGS = ("maximum", "maxLength", "maxItems")
UNDERSTOOD = {
    *FLOORS,
    *CEILINGS,
    *("type", "enum", "properties", "required", "items", "contentSchema"),
    *("description", "example", "examples", "deprecated"),
    *("additionalProperties", "format", "title", "x-internal"),
}
"""Any change to another keyword counts as breaking, so that none can slip through."""
OPEN_SET_MEMBER = re.compile(r"^- (`\w+`(?: \(\d+\))?)", re.MULTILINE)
"""Event types, error codes (with their status) and reasons are listed in descriptions."""


def breaking_changes(old, new):
    return list(dict.fromkeys(Comparison(old, new).contract()))


def operations(contract):
    return {
        f"{method.upper()} {path}": (operation, section == "paths")
        for section in ("paths", "webhooks")
        for path, item in contract[section].items()
        for method, operation in item.items()
    }


def variants(contract, schema):
    """Each kind of value that a schema allows, by its type or by its tag in a union."""
    if "$ref" in schema:
        return variants(contract, contract["components"]["schemas"][schema["$ref"].split("/")[-1]])
    if "allOf" in schema:
        return narrowed(contract, schema)
    if "discriminator" in schema:
        tags = schema["discriminator"]["mapping"]
        return {tag: variants(contract, {"$ref": tags[tag]})["object"] for tag in tags}
    if "anyOf" in schema:
        parts = [variants(contract, part) for part in schema["anyOf"]]
        return {kind: variant for part in parts for kind, variant in part.items()}
    types = schema.get("type", "anything")
    return dict.fromkeys([types] if isinstance(types, str) else types, schema) | (
        {"null": {}} if "null" in types else {}
    )


def narrowed(contract, schema):
    """Of a second name, or of a plain type that stands beside the exact one.

    A plain type must take all that the exact one does: `Comparison.plain_types` checks that.
    """
    (plain,) = schema["allOf"]
    beside = {key: schema[key] for key in schema if key not in ("allOf", "description")}
    if "oneOf" in beside:
        (exact,) = beside["oneOf"]
        return variants(contract, exact)
    found = variants(contract, plain)
    return {kind: variant | beside for kind, variant in found.items()}


def default_format(schema):
    return "double" if "number" in schema.get("type", ()) else None


def nodes(part):
    if isinstance(part, dict):
        yield part
        part = list(part.values())
    if isinstance(part, list):
        for inner in part:
            yield from nodes(inner)


def paired(old, new, place):
    """Yields what has gone, and returns what has stayed."""
    yield from (f"{place}: {name} is gone" for name in old if name not in new)
    return [(name, old[name], new[name]) for name in old if name in new]


class Comparison:
    """`sent` is true of what a client sends, which may widen. What it receives may narrow."""

    def __init__(self, old, new):
        self.old, self.new = old, new

    def contract(self):
        old, new = self.old["components"], self.new["components"]
        yield from paired(old["schemas"], new["schemas"], "schemas")
        yield from self.plain_types()
        schemes = yield from paired(old["securitySchemes"], new["securitySchemes"], "security")
        for name, was, now in schemes:
            if was | {"description": ""} != now | {"description": ""}:
                yield f"security: {name} has changed"
        kept = yield from paired(operations(self.old), operations(self.new), "operations")
        for place, (was, sent), (now, _) in kept:
            # Generated clients are named after these. None calls a webhook, so its tag is free.
            for name in ("operationId", "tags") if sent else ("operationId",):
                if was[name] != now[name]:
                    yield f"{place}: {name} has changed"
            if any(way not in (now["security"] or [{}]) for way in was["security"] or [{}]):
                yield f"{place}: a way to authenticate is gone"
            yield from self.request(was, now, place, sent)
            yield from self.responses(was["responses"], now["responses"], place, not sent)

    def plain_types(self):
        """A flat type beside a union must carry the same JSON, or its clients would break."""
        within = Comparison(self.new, self.new)
        for node in nodes(self.new["components"]["schemas"]):
            if "allOf" in node and "oneOf" in node:
                place = node["allOf"][0]["$ref"].split("/")[-1]
                ((kind, plain),) = variants(self.new, node["allOf"][0]).items()
                for exact in variants(self.new, node).values():
                    if kind not in ("anything", exact["type"]):
                        yield f"{place}: {exact['type']} is now refused"
                    elif kind != "anything":
                        yield from within.insides(exact, plain, place, sent=True)

    def request(self, old, new, place, sent):
        was, now = (
            {f"{part['in']} {part['name']}": part for part in operation.get("parameters", ())}
            | ({"body": operation["requestBody"]} if "requestBody" in operation else {})
            for operation in (old, new)
        )
        required = [[name for name in side if side[name].get("required")] for side in (was, now)]
        yield from self.required(*required, place, sent)
        for name, *parts in (yield from paired(was, now, place)):
            yield from self.part(*parts, f"{place} {name}", sent)

    def responses(self, old, new, place, sent):
        yield from (f"{place}: {code} is new" for code in new if code < "400" and code not in old)
        for status, was, now in (yield from paired(old, new, place)):
            at = f"{place} {status}"
            yield from self.part(was, now, at, sent)
            headers = yield from paired(was.get("headers", {}), now.get("headers", {}), at)
            for name, *parts in headers:
                yield from self.part(*parts, f"{at} {name}", sent)

    def part(self, old, new, place, sent):
        """A parameter, header, body or response."""
        if "schema" in old:
            yield from self.schema(old["schema"], new.get("schema", {}), place, sent)
        for _, *parts in (yield from paired(old.get("content", {}), new.get("content", {}), place)):
            yield from self.part(*parts, place, sent)

    def required(self, old, new, place, sent):
        if sent:
            yield from (f"{place}: {name} is now required" for name in new if name not in old)
        else:
            yield from (f"{place}: {name} may now be missing" for name in old if name not in new)

    def schema(self, old, new, place, sent):
        if "$ref" in old:
            place = old["$ref"].split("/")[-1]  # so that a shared schema is reported once
        was, now = variants(self.old, old), variants(self.new, new)
        yield from self.members(was, now, place, sent)
        for kind in was:
            if kind in now:
                yield from self.limits(was[kind], now[kind], place, sent)
                yield from self.insides(was[kind], now[kind], place, sent)

    def members(self, old, new, place, sent):
        if sent:
            yield from (f"{place}: {value} is now refused" for value in old if value not in new)
        else:
            yield from (f"{place}: {value} can now be sent" for value in new if value not in old)

    def limits(self, old, new, place, sent):
        narrow, wide = (old, new) if sent else (new, old)
        if "enum" in wide:
            anything = ["any value"]
            yield from self.members(
                old.get("enum", anything), new.get("enum", anything), place, sent
            )
        changed = [key for key in FLOORS if wide.get(key, -math.inf) > narrow.get(key, -math.inf)]
        changed += [key for key in CEILINGS if wide.get(key, math.inf) < narrow.get(key, math.inf)]
        changed += [
            key for key in old | new if key not in UNDERSTOOD and old.get(key) != new.get(key)
        ]
        # Any answer may gain fields, so an object may open, but not close.
        if new.get("additionalProperties") not in (None, True, old.get("additionalProperties")):
            changed.append("additionalProperties")
        if new.get("format", default_format(new)) != old.get("format", default_format(old)):
            changed.append("format")
        yield from (f"{place}: {key} has changed" for key in changed)
        listed = OPEN_SET_MEMBER.findall(new.get("description", ""))
        for member in OPEN_SET_MEMBER.findall(old.get("description", "")):
            if member not in listed:
                yield f"{place}: {member} is gone"

    def insides(self, old, new, place, sent):
        yield from self.required(old.get("required", ()), new.get("required", ()), place, sent)
        fields = [schema.get("properties", {}) for schema in (old, new)]
        for name, *both in (yield from paired(*fields, place)):
            yield from self.schema(*both, f"{place}.{name}", sent)
        for inner in ("items", "contentSchema"):
            if inner in old:
                yield from self.schema(old[inner], new.get(inner, {}), f"{place}[]", sent)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--freeze", action="store_true")
    if parser.parse_args().freeze:
        shutil.copyfile(CURRENT, RELEASED)
    changes = breaking_changes(json.loads(RELEASED.read_bytes()), json.loads(CURRENT.read_bytes()))
    sys.exit("\n".join(changes) or None)
