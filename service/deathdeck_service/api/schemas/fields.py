"""Custom fields. marshmallow's own would take "11" for a number and "no" for false."""

from typing import Any

from marshmallow import ValidationError, fields

from deathdeck import InvalidInput, normalize_card
from deathdeck.cards import SUITS, read_suit
from deathdeck.validation import whole_number

MAX_INT = 2**31 - 1


class JsonInteger(fields.Integer):
    """Takes 11.0, as JSON Schema does, but neither "11" nor true."""

    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> int:
        number = whole_number(value)
        if number is None:
            raise ValidationError("Must be a whole number.")
        return number


class JsonNumber(fields.Float):
    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> float:
        if type(value) not in (int, float):
            raise ValidationError("Must be a number.")
        return float(value)


class JsonBoolean(fields.Boolean):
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


class Moment(fields.String):
    """A time that is already written as RFC 3339 says."""


class ShortList(fields.List[Any]):
    """Checks its length first, so that a huge list costs no work and gets one error."""

    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> list[Any]:
        if isinstance(value, list):
            for check in self.validators:
                check(value)
        return super()._deserialize(value, attr, data, **kwargs)


class Unchecked(fields.Nested):
    """Documented by its schema, and passed on as it came, for the engine to check."""

    def _deserialize(self, value: Any, attr: Any, data: Any, *args: Any, **kwargs: Any) -> Any:
        return value
