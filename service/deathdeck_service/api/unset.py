"""Reads what clients send for "nothing" as they meant it.

Go and Unity send "", [] or null for what is unset, PHP sends [] for {}, Lua sends {} for [], and
Gson leaves nulls out. The schema says which is meant, before it checks anything.
"""

import re
from typing import Any

from marshmallow import Schema, fields

from deathdeck_service.api.schemas.play import TABLES, Table

_TABLE_FIELDS = {name for table in TABLES.values() for name in table.fields}


def _is_empty(value: object) -> bool:
    return value is None or (isinstance(value, (str, list, dict)) and not value)


def normalize_empty(schema: Schema, sent: Any) -> Any:
    if _is_empty(sent) and not any(field.required for field in schema.fields.values()):
        return {}
    if not isinstance(sent, dict):
        return sent
    normalized = dict(sent)
    for name in sent.keys() - schema.fields.keys():
        # OpenAPI Generator's TypeScript client sends `maxDeals` beside `max_deals`.
        snake_case = re.sub("([A-Z])", r"_\1", name).lower()
        if snake_case != name and snake_case in sent and sent[snake_case] == sent[name]:
            del normalized[name]
    for name, field in schema.fields.items():
        value = sent.get(name)
        if value and isinstance(value, (dict, list)):
            normalized[name] = _value(field, value)
        elif not _is_empty(value):
            continue
        elif not field.required:
            normalized.pop(name, None)
        elif field.allow_none:
            normalized[name] = None
        elif name in sent:
            normalized[name] = _value(field, sent[name])
    return normalized


def _value(field: fields.Field[Any], sent: Any) -> Any:
    if isinstance(field, fields.Nested):
        return normalize_empty(field.schema, sent)
    if isinstance(field, fields.List) and _is_empty(sent):
        return []
    if isinstance(field, fields.List) and isinstance(sent, list):
        return [_value(field.inner, member) for member in sent]
    if isinstance(field, Table) and isinstance(sent, dict) and sent.get("kind") in list(TABLES):
        # A generated client has one type for all tables, and may send the others' fields as unset.
        table = TABLES[sent["kind"]]
        others = _TABLE_FIELDS - table.fields.keys()
        return normalize_empty(table, {k: v for k, v in sent.items() if k not in others or v})
    return sent
