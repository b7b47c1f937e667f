"""Fields that read JSON as JSON Schema does, and short ways to declare a documented field."""

from collections.abc import Collection
from typing import Any

from marshmallow import EXCLUDE, Schema, ValidationError, fields, validate

from deathdeck import InvalidInput, normalize_card
from deathdeck.cards import SUITS, read_suit

MAX_INT = 2**31 - 1
Field = fields.Field[Any]


class Request(Schema):
    """Refuses unknown fields."""


class Answer(Schema):
    """May gain fields in a later release."""

    class Meta:
        unknown = EXCLUDE


class Whole(fields.Integer):
    """Takes 11.0, but neither "11" nor true."""

    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> int:
        if type(value) is int or (type(value) is float and value.is_integer()):
            return int(value)
        raise ValidationError("Must be a whole number.")


class Number(fields.Float):
    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> float:
        if type(value) not in (int, float):
            raise ValidationError("Must be a number.")
        return float(value)


class Flag(fields.Boolean):
    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> bool:
        if type(value) is not bool:
            raise ValidationError("Must be true or false.")
        return value


class Card(fields.String):
    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> str:
        try:
            return normalize_card(value)
        except InvalidInput as error:
            raise ValidationError(error.detail) from None


class Suit(fields.String):
    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> str:
        try:
            return SUITS[read_suit(value)]
        except InvalidInput as error:
            raise ValidationError(error.detail) from None


class ShortList(fields.List[Any]):
    """Checks its length first, so that a huge list costs no work and gets one error."""

    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> list[Any]:
        if isinstance(value, list):
            self._validate(value)
        return super()._deserialize(value, attr, data, **kwargs)


def _described(field: Field, description: str, *, needed: bool, null: bool) -> Field:
    field.required, field.allow_none = needed, null
    field.metadata = {**field.metadata, "description": description}
    return field


def required(field: Field, description: str) -> Field:
    return _described(field, description, needed=True, null=False)


def nullable(field: Field, description: str) -> Field:
    """Always present, and sometimes null."""
    return _described(field, description, needed=True, null=True)


def optional(field: Field, description: str) -> Field:
    """In a request: may be left out, and null means the same."""
    return _described(field, description, needed=False, null=True)


def sometimes(field: Field, description: str) -> Field:
    """Left out where it does not apply, and never null."""
    return _described(field, description, needed=False, null=False)


def whole(least: int | None = None, most: int | None = None) -> Field:
    return Whole(validate=None if least is None else validate.Range(least, most))


def text(most: int | None = None) -> Field:
    return fields.String(validate=None if most is None else validate.Length(max=most))


def choice(choices: Collection[str]) -> Field:
    return fields.String(validate=validate.OneOf(list(choices)))


def moment() -> Field:
    return fields.String(metadata={"format": "date-time"})


def one(schema: type[Schema]) -> Field:
    return fields.Nested(schema)


def many(item: Field | type[Schema], most: int | None = None) -> Field:
    inner = item if isinstance(item, fields.Field) else fields.Nested(item)
    return ShortList(inner, validate=None if most is None else validate.Length(max=most))


def cards() -> Field:
    return many(Card(), 420)
