"""The page of a deal that has ended, and its review."""

from marshmallow import fields, validate

from deathdeck.deal import MAX_MOVES
from deathdeck_service.api.schemas.base import Answer, Request
from deathdeck_service.api.schemas.fields import QueryInteger
from deathdeck_service.api.schemas.matches import HINT_STATUSES
from deathdeck_service.api.schemas.play import Move, Position
from deathdeck_service.api.schemas.records import RecordedDeal, RecordedMove


class DealQuery(Request):
    through = QueryInteger(
        validate=validate.Range(0, MAX_MOVES),
        metadata={"description": "Give the `position` after this many of the moves."},
    )


class ShownMove(RecordedMove):
    """A move of a deal that has ended."""

    position = fields.Nested(
        Position,
        metadata={"description": "If the move shuffled the stock (T4, H3): the position after it."},
    )


class EndedDeal(RecordedDeal):
    """One deal, with every card shown."""

    position = fields.Nested(
        Position,
        required=True,
        metadata={"description": "The cards as dealt, or as they lay after `through` moves."},
    )
    moves = fields.List(
        fields.Nested(ShownMove), required=True, metadata={"description": "Every move, in order."}
    )


class JudgedChoice(Answer):
    """A move that the seat chose among several."""

    index = fields.Integer(
        required=True, metadata={"description": "Its place in the deal's `moves`, from 0."}
    )
    move = fields.Nested(Move, required=True, metadata={"description": "The move that was made."})
    best = fields.Nested(
        Move,
        required=True,
        metadata={"description": "The same move, unless another was clearly better."},
    )
    chance = fields.Float(
        required=True,
        metadata={"description": "The chance of winning the deal with `move`, from 0 to 1."},
    )
    loss = fields.Float(
        required=True, metadata={"description": "The chance with `best`, less `chance`."}
    )


class Review(Answer):
    """What each of a seat's choices in one deal cost."""

    status = fields.String(
        required=True,
        validate=validate.OneOf(HINT_STATUSES),
        metadata={"description": "If `thinking`, ask again."},
    )
    choices = fields.List(
        fields.Nested(JudgedChoice),
        required=True,
        metadata={"description": "In order, without moves that a bot made. Empty while thinking."},
    )
