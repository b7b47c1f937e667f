"""Fields that several schemas have. A schema copies its fields, so they can be shared."""

from marshmallow import fields, validate

from deathdeck.bots import LEVELS
from deathdeck.games import GAMES
from deathdeck_service.api.schemas.fields import (
    MAX_INT,
    JsonBoolean,
    JsonInteger,
    Moment,
    NoLongerThan,
)
from deathdeck_service.matches.lobby import DEFAULT_LEVEL

MAX_NAME = 64
MAX_REFERENCE = 128
MAX_SEED = 256

# In requests


def seed(description: str) -> fields.String:
    return _optional_text(MAX_SEED, description)


def reference(description: str) -> fields.String:
    return _optional_text(MAX_REFERENCE, description)


def _optional_text(max_length: int, description: str) -> fields.String:
    length = validate.Length(max=max_length)
    return fields.String(load_default=None, validate=length, metadata={"description": description})


def bot_level(description: str = "The bot's level; `medium` by default.") -> fields.String:
    return fields.String(
        load_default=DEFAULT_LEVEL,
        allow_none=True,
        validate=validate.OneOf(LEVELS),
        metadata={"description": description},
    )


VERSION = JsonInteger(
    load_default=None,
    validate=validate.Range(0, MAX_INT),
    metadata={"description": "If given, the change is made only at this version."},
)
NAME = fields.String(
    load_default=None,
    validate=NoLongerThan(MAX_NAME),
    metadata={"description": "Shown to everyone, exactly as sent."},
)
CODE = fields.String(
    required=True,
    validate=NoLongerThan(2048),
    metadata={"description": "The code as it was typed or pasted, or a link that holds it."},
)
GAME_FILTER = fields.String(
    validate=validate.OneOf(GAMES), metadata={"description": "Only matches of this game."}
)
WITH_CANDIDATES = JsonBoolean(
    load_default=False,
    allow_none=True,
    metadata={"description": "Whether to give the chance of every legal move too."},
)

# In responses

APP_REFERENCE = fields.String(
    required=True, allow_none=True, metadata={"description": "The app's own string."}
)
DEADLINE = Moment(
    required=True,
    allow_none=True,
    metadata={"description": "When the player on turn runs out of time."},
)
NEXT_CURSOR = fields.String(
    required=True,
    allow_none=True,
    metadata={"description": "The `cursor` of the next page, or null at the end."},
)
WINNERS = fields.List(
    fields.Integer(), required=True, metadata={"description": "The seats whose `place` is 1."}
)
PLACE = fields.Integer(
    allow_none=True,
    metadata={"description": "1 for the best, shared by ties. Null until the match is finished."},
)
RATING_CHANGE = fields.Integer(
    allow_none=True,
    metadata={"description": "What the match did to its player's rating, once it is counted."},
)
VOIDED = fields.Boolean(metadata={"description": "Whether the app has made it no longer count."})
