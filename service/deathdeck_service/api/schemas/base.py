"""What all requests have in common, and what all answers do."""

from typing import Any

from marshmallow import EXCLUDE, Schema, pre_load

NOT_AN_OBJECT = "Must be an object."


class Request(Schema):
    """Refuses unknown fields. In an optional field, null means the same as leaving it out."""

    error_messages = {"type": NOT_AN_OBJECT}  # noqa: RUF012 (as marshmallow declares it)

    @pre_load
    def _drop_unset(self, data: Any, **kwargs: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {name: value for name, value in data.items() if not self._is_unset(name, value)}

    def _is_unset(self, name: str, value: object) -> bool:
        return value is None and name in self.fields and not self.fields[name].required


class Answer(Schema):
    """May gain fields in a later release."""

    class Meta:
        unknown = EXCLUDE
