"""The bodies and responses of quick play."""

from typing import Any

from marshmallow import ValidationError, fields, validate, validates_schema

from deathdeck.games import GAMES
from deathdeck_service.api.schemas import common
from deathdeck_service.api.schemas.base import Answer, Request
from deathdeck_service.api.schemas.fields import (
    Between,
    JsonBoolean,
    JsonInteger,
    JsonNumber,
    Moment,
)
from deathdeck_service.api.schemas.matches import MAX_WAIT_SECONDS
from deathdeck_service.api.schemas.options import Options
from deathdeck_service.api.schemas.play import MAX_SEATS

_MAX_SECONDS = 3600


class SeekRequest(Request):
    """A wish to play. Seeks with the same game, seats, options, `rated` and clock are paired."""

    game = fields.String(
        required=True, validate=validate.OneOf(GAMES), metadata={"description": "The game."}
    )
    seats = JsonInteger(
        load_default=None,
        validate=Between(2, MAX_SEATS),
        metadata={"description": "By default the fewest that the game takes."},
    )
    options = fields.Nested(
        Options,
        load_default=None,
        metadata={
            "description": "The game's options. `max_deals` is 3 by default, and a rated seek "
            "may set no other."
        },
    )
    rated = JsonBoolean(
        load_default=True,
        allow_none=True,
        metadata={"description": "Whether the match changes ratings; true by default."},
    )
    turn_seconds = JsonInteger(
        load_default=60,
        allow_none=True,
        validate=Between(1, 7 * 24 * 3600),
        metadata={"description": "The time for a turn; 60 by default."},
    )
    bots_after_seconds = JsonNumber(
        load_default=None,
        validate=validate.Range(0, _MAX_SECONDS),
        metadata={"description": "After this long, bots fill the table. By default they never do."},
    )
    bot_level = common.bot_level("The level of those bots; `medium` by default.")
    expires_in = JsonInteger(
        load_default=120,
        allow_none=True,
        validate=Between(1, _MAX_SECONDS),
        metadata={"description": "The seconds to wait at most; 120 by default."},
    )

    @validates_schema
    def _bots_in_time(self, seek: dict[str, Any], **kwargs: Any) -> None:
        if (seek["bots_after_seconds"] or 0) > seek["expires_in"]:
            detail = f"The seek expires first, after {seek['expires_in']} s. Raise `expires_in`."
            raise ValidationError(detail, "bots_after_seconds")


class Seek(Answer):
    """A seek as it stands."""

    id = fields.String(required=True, metadata={"description": "The seek's id."})
    status = fields.String(
        required=True, metadata={"description": "`waiting`, `matched`, `cancelled` or `expired`."}
    )
    match_id = fields.String(
        required=True, allow_none=True, metadata={"description": "Null unless it is `matched`."}
    )
    game = fields.String(required=True, metadata={"description": "The game's id."})
    expires_at = Moment(required=True, metadata={"description": "When it stops waiting."})


class SeekList(Answer):
    """A player's waiting seeks."""

    seeks = fields.List(
        fields.Nested(Seek), required=True, metadata={"description": "Oldest first."}
    )


class SeekQuery(Request):
    wait = fields.Float(
        load_default=0,
        validate=validate.Range(0, MAX_WAIT_SECONDS),
        metadata={"description": "Hold the request for up to this many seconds while it waits."},
    )
