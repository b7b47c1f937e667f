"""The bodies and answers of creating, listing, joining and managing matches."""

from typing import Any

from marshmallow import ValidationError, fields, post_load, validate

from deathdeck.bots import LEVELS
from deathdeck.games import GAMES
from deathdeck_service.api.schemas.base import Answer, Request
from deathdeck_service.api.schemas.fields import (
    JsonBoolean,
    JsonInteger,
    JsonNumber,
    Moment,
    ShortList,
    Unchecked,
)
from deathdeck_service.api.schemas.matches import KINDS, View
from deathdeck_service.api.schemas.options import Options
from deathdeck_service.api.schemas.play import (
    MAX_SEATS,
    MAX_SEED,
    Position,
)
from deathdeck_service.matches.hosted import STATUSES
from deathdeck_service.matches.lobby import DEFAULT_LEVEL

MAX_NAME = 64
MAX_REFERENCE = 128
_YOUR_OWN = "Your own short string. Only the host, the app's list and webhooks show it."


class NewSeat(Request):
    """Who sits in a seat."""

    kind = fields.String(
        required=True,
        validate=validate.OneOf(KINDS),
        metadata={"description": "A player gets a token now; an open seat waits for a join."},
    )
    name = fields.String(
        load_default=None,
        validate=validate.Length(max=MAX_NAME),
        metadata={"description": "Shown to everyone, exactly as sent."},
    )
    level = fields.String(
        load_default=None,
        validate=validate.OneOf(LEVELS),
        metadata={"description": "The bot's level; `medium` by default."},
    )
    reference = fields.String(
        load_default=None,
        validate=validate.Length(max=MAX_REFERENCE),
        metadata={"description": _YOUR_OWN},
    )

    @post_load
    def _level_for_bots(self, seat: dict[str, Any], **kwargs: Any) -> dict[str, Any]:
        if seat["kind"] == "bot":
            return seat | {"level": seat["level"] or DEFAULT_LEVEL}
        if seat["level"] is not None:
            raise ValidationError("Only a bot has a level.", "level")
        return seat


class NewMatch(Request):
    """A match to create. It starts as soon as no seat is open."""

    game = fields.String(
        required=True, validate=validate.OneOf(GAMES), metadata={"description": "The game."}
    )
    seats = ShortList(
        fields.Nested(NewSeat),
        required=True,
        validate=validate.Length(max=MAX_SEATS),
        metadata={"description": "In the order of play."},
    )
    options = fields.Nested(
        Options, load_default=None, metadata={"description": "The game's options."}
    )
    seed = fields.String(
        load_default=None,
        validate=validate.Length(max=MAX_SEED),
        metadata={"description": "Fixes every deal. This makes a practice match."},
    )
    position = Unchecked(
        Position,
        load_default=None,
        metadata={"description": "The first deal. This makes a practice match."},
    )
    auto_deal = JsonBoolean(
        load_default=True,
        allow_none=True,
        metadata={"description": "Whether each deal follows the last by itself; true by default."},
    )
    turn_seconds = JsonInteger(
        load_default=None,
        validate=validate.Range(1, 7 * 24 * 3600),
        metadata={"description": "The time for a turn, after which the `medium` bot plays it."},
    )
    bot_pause_seconds = JsonNumber(
        load_default=0,
        allow_none=True,
        validate=validate.Range(0, 10),
        metadata={"description": "A pause before each bot move; 0 by default."},
    )
    hints = JsonBoolean(
        load_default=True,
        allow_none=True,
        metadata={"description": "Whether seats may ask for hints; true by default."},
    )
    reference = fields.String(
        load_default=None,
        validate=validate.Length(max=MAX_REFERENCE),
        metadata={"description": _YOUR_OWN},
    )
    webhook_url = fields.String(
        load_default=None,
        validate=validate.Length(max=1024),
        metadata={"description": "Where to send webhooks: a host that the operator allows."},
    )


class SeatToken(Answer):
    """The token of one seat."""

    seat = fields.Integer(required=True, metadata={"description": "The seat."})
    token = fields.String(
        required=True, metadata={"description": "Sees and plays that seat's hand."}
    )


class CreatedMatch(Answer):
    """A new match and its secrets, which cannot be read again."""

    match = fields.Nested(View, required=True, metadata={"description": "The spectator's view."})
    seat_tokens = fields.List(
        fields.Nested(SeatToken),
        required=True,
        metadata={"description": "One for each seat of kind `player`."},
    )
    host_token = fields.String(
        required=True,
        metadata={"description": "Manages the match, and sees what a spectator sees."},
    )
    watch_token = fields.String(required=True, metadata={"description": "Only reads."})
    join_code = fields.String(
        required=True,
        allow_none=True,
        metadata={"description": "Takes an open seat. Null if there is none."},
    )


class JoinRequest(Request):
    """A code, and who joins with it."""

    join_code = fields.String(
        required=True,
        validate=validate.Length(max=64),
        metadata={"description": "In any letter case; spaces and dashes are ignored."},
    )
    name = fields.String(
        load_default=None,
        validate=validate.Length(max=MAX_NAME),
        metadata={"description": "Shown to everyone, exactly as sent."},
    )


class SeatGrant(Answer):
    """A seat and its new token."""

    match = fields.Nested(View, required=True, metadata={"description": "The caller's view."})
    seat = fields.Integer(required=True, metadata={"description": "The seat."})
    seat_token = fields.String(
        required=True, metadata={"description": "Sees and plays that seat's hand."}
    )


class BotRequest(Request):
    """Which bot to seat."""

    level = fields.String(
        load_default=DEFAULT_LEVEL,
        allow_none=True,
        validate=validate.OneOf(LEVELS),
        metadata={"description": "The bot's level; `medium` by default."},
    )


class MatchSummary(Answer):
    """A line in an app's list of matches."""

    id = fields.String(required=True, metadata={"description": "The match's id."})
    game = fields.String(required=True, metadata={"description": "The game's id."})
    status = fields.String(
        required=True,
        validate=validate.OneOf(STATUSES),
        metadata={"description": "Where the match stands."},
    )
    version = fields.Integer(required=True, metadata={"description": "Its version."})
    reference = fields.String(
        required=True, allow_none=True, metadata={"description": "The app's own string."}
    )
    created_at = Moment(required=True, metadata={"description": "When it was created."})
    changed_at = Moment(required=True, metadata={"description": "When it last changed."})


class MatchList(Answer):
    """One page of an app's matches."""

    matches = fields.List(
        fields.Nested(MatchSummary),
        required=True,
        metadata={"description": "Newest first. A page can be short and not be the last."},
    )
    next_cursor = fields.String(
        required=True,
        allow_none=True,
        metadata={"description": "The `cursor` of the next page, or null at the end."},
    )


class ListQuery(Request):
    limit = fields.Integer(
        load_default=20, validate=validate.Range(1, 100), metadata={"description": "20 by default."}
    )
    cursor = fields.String(
        validate=validate.Regexp(r"^[0-9]{13}-[a-z0-9]{20}$", error="Not a cursor."),
        metadata={"description": "The `next_cursor` of the page before."},
    )
