"""What all requests have in common, and what all responses do."""

from marshmallow import EXCLUDE, Schema

NOT_AN_OBJECT = "Must be an object."


class Request(Schema):
    """Refuses unknown fields. `unset.py` has dropped the empty optional ones before it loads."""

    error_messages = {"type": NOT_AN_OBJECT}  # noqa: RUF012 (as marshmallow declares it)


class Answer(Schema):
    """May gain fields in a later release."""

    class Meta:
        unknown = EXCLUDE
