"""Moves, positions, results and events: what the referee and matches have in common."""

from typing import Any

from marshmallow import fields, validate

from deathdeck.games import GAMES
from deathdeck.games.piles.layout import KNOCK_NAMES
from deathdeck.moves import TYPES
from deathdeck_service.api.schemas.base import Answer, Request
from deathdeck_service.api.schemas.fields import MAX_INT, Card, JsonBoolean, JsonInteger, Suit
from deathdeck_service.api.schemas.glossary import ABOUT_EVENTS
from deathdeck_service.api.schemas.options import Options

MAX_SEATS = max(game.max_seats for game in GAMES.values())
MAX_CARDS = 420


class Move(Request):
    """One move. Fields that do not apply are left out."""

    type = fields.String(
        required=True,
        validate=validate.OneOf(TYPES),
        metadata={"description": "`discard` is for Life after Death, which also has `play`."},
    )
    card = Card(
        allow_none=True,
        metadata={
            "description": "Rank (`A23456789TJQK`) and suit (`CDHS`), or `XX` for a Joker. In a "
            "request any card may also be written as `10h`, `0H`, `10♥`, `♥10` or `joker`."
        },
    )
    pile = JsonInteger(
        allow_none=True,
        validate=validate.Range(-MAX_INT, MAX_INT),
        metadata={"description": "The pile to play on or to take from, from 0."},
    )
    suit = Suit(
        allow_none=True,
        metadata={"description": "The suit that an Eight names: `C`, `D`, `H` or `S`."},
    )
    reverse = JsonBoolean(
        allow_none=True, metadata={"description": "Whether a Ten reverses the direction of play."}
    )


class Candidate(Answer):
    """A legal move, as the seat on turn can judge it."""

    move = fields.Nested(Move, required=True, metadata={"description": "The move."})
    chance = fields.Float(
        required=True, metadata={"description": "The chance of then winning the deal, from 0 to 1."}
    )


class Pile(Request):
    """One pile of a Joker game."""

    cards = fields.List(
        fields.String(),
        required=True,
        validate=validate.Length(max=MAX_CARDS),
        metadata={"description": "The top card is last."},
    )
    suit = fields.String(
        required=True,
        allow_none=True,
        metadata={"description": "The suit named by an Eight on top."},
    )
    penalty = fields.Integer(required=True, metadata={"description": "Cards owed on this pile."})
    penalty_from = fields.Integer(
        required=True,
        allow_none=True,
        metadata={"description": "The seat that last raised the penalty."},
    )
    dead = fields.Boolean(
        required=True,
        metadata={"description": "Killed by a Joker. It keeps its cards until T4 empties it."},
    )


class PilesTable(Request):
    """What everyone knows in Death Joker and Triple Death."""

    kind = fields.String(
        required=True,
        validate=validate.OneOf(["piles"]),
        metadata={"description": "The family of games."},
    )
    turn = fields.Integer(required=True, metadata={"description": "The seat on turn."})
    direction = fields.Integer(
        required=True, validate=validate.Range(-1, 1), metadata={"description": "1 or -1."}
    )
    skip = fields.Integer(
        required=True,
        metadata={
            "description": "How far this turn's Aces have moved the marker of D13. The next seat "
            "is `(turn + skip + direction) mod seats`."
        },
    )
    piles = fields.List(
        fields.Nested(Pile),
        required=True,
        validate=validate.Length(max=5),
        metadata={"description": "Three piles, five in Triple Death, or as H2 says."},
    )
    open = fields.List(
        fields.Integer(),
        required=True,
        validate=validate.Length(max=5),
        metadata={
            "description": "The piles still to be served or answered. Empty while the seat "
            "chooses whether to knock."
        },
    )
    cover = fields.Integer(
        required=True,
        allow_none=True,
        metadata={"description": "The open pile whose Jack or King must be covered now."},
    )
    knocks = fields.List(
        fields.String(validate=validate.OneOf(KNOCK_NAMES)),
        required=True,
        validate=validate.Length(max=MAX_SEATS),
        metadata={"description": "Each seat's knock (D14)."},
    )
    idle_turns = fields.Integer(
        required=True,
        metadata={"description": "Turns in a row that ended with every live pile open (D5)."},
    )


class PlayedCard(Request):
    """A card and the seat that put it down."""

    seat = fields.Integer(required=True, metadata={"description": "The seat."})
    card = fields.String(required=True, metadata={"description": "The card."})


class TricksTable(Request):
    """What everyone knows in Life after Death."""

    kind = fields.String(
        required=True,
        validate=validate.OneOf(["tricks"]),
        metadata={"description": "The family of games."},
    )
    turn = fields.Integer(required=True, metadata={"description": "The seat on turn."})
    discards = fields.List(
        fields.Nested(PlayedCard),
        required=True,
        validate=validate.Length(max=4),
        metadata={"description": "In order. With fewer than four, seats still discard."},
    )
    trick = fields.List(
        fields.Nested(PlayedCard),
        required=True,
        validate=validate.Length(max=3),
        metadata={"description": "The trick so far, in order."},
    )
    won = fields.List(
        fields.List(
            fields.List(fields.String(), validate=validate.Length(max=MAX_CARDS)),
            validate=validate.Length(max=42),
        ),
        required=True,
        validate=validate.Length(max=4),
        metadata={"description": "Each seat's tricks."},
    )


TABLES = {"piles": PilesTable(), "tricks": TricksTable()}


class Table(fields.Field[Any]):
    """The contract's one union."""

    def _serialize(self, value: Any, attr: Any, obj: Any, **kwargs: Any) -> Any:
        return value and TABLES[value["kind"]].dump(value)


class Position(Request):
    """One deal with every card known. Cards that it leaves out are out of play."""

    options = fields.Nested(
        Options, allow_none=True, metadata={"description": "The options in force."}
    )
    hands = fields.List(
        fields.List(fields.String(), validate=validate.Length(max=MAX_CARDS)),
        required=True,
        validate=validate.Length(max=MAX_SEATS),
        metadata={"description": "Each seat's cards."},
    )
    stock = fields.List(
        fields.String(),
        required=True,
        validate=validate.Length(max=MAX_CARDS),
        metadata={"description": "The top card is first."},
    )
    table = Table(required=True, metadata={"description": "What everyone knows."})


class ScoreItem(Answer):
    """A card left in a hand, or a trick."""

    cards = fields.List(
        fields.String(),
        required=True,
        metadata={"description": "The card, or the cards of the trick."},
    )
    points = fields.Integer(
        required=True, metadata={"description": "What they count, with any bonus."}
    )
    bonus = fields.Integer(metadata={"description": "A trick's bonus (L7)."})
    combination = fields.String(
        allow_none=True,
        metadata={
            "description": "A trick's combination, if any: `four_of_a_kind`, `straight_flush`, "
            "`three_of_a_kind`, `straight`, `flush`, `two_pairs` or `pair`."
        },
    )


class SeatScore(Answer):
    """One seat's points, itemised."""

    seat = fields.Integer(required=True, metadata={"description": "The seat."})
    points = fields.Integer(required=True, metadata={"description": "The sum of the items."})
    items = fields.List(
        fields.Nested(ScoreItem),
        required=True,
        metadata={"description": "Its cards or its tricks."},
    )


class _DealScore(Answer):
    points = fields.List(
        fields.Integer(), required=True, metadata={"description": "Each seat's points in the deal."}
    )
    changes = fields.List(
        fields.Integer(),
        required=True,
        metadata={"description": "What is added to each seat's match total."},
    )
    breakdown = fields.List(
        fields.Nested(SeatScore),
        required=True,
        metadata={"description": "Where the points come from."},
    )


class Score(_DealScore):
    """The count of one deal. The rest comes if the request had `totals` or `deal`."""

    totals = fields.List(fields.Integer(), metadata={"description": "The totals after this deal."})
    finished = fields.Boolean(metadata={"description": "Whether this deal ends the match."})
    winners = fields.List(
        fields.Integer(), metadata={"description": "The seats that won, if it does."}
    )


class Result(_DealScore):
    """How a deal ended, and its count."""

    reason = fields.String(
        required=True,
        metadata={
            "description": "`went_out`, `blocked`, `laid_down`, `played_out`, or `resigned`, "
            "which scores nothing."
        },
    )
    seat = fields.Integer(
        required=True,
        allow_none=True,
        metadata={"description": "Who went out, laid down or resigned."},
    )


class Event(Answer):
    """Something that happened. Ignore types that you do not know."""

    version = fields.Integer(
        required=True,
        metadata={"description": "The version that it belongs to; 0 from the referee."},
    )
    type = fields.String(required=True, metadata={"description": ABOUT_EVENTS})
    seat = fields.Integer(
        required=True,
        allow_none=True,
        metadata={"description": "The seat that acted or was affected."},
    )
    text = fields.String(
        required=True,
        metadata={"description": "A sentence for players. It can hold names: show it as text."},
    )
    card = fields.String(metadata={"description": "A card that everyone sees."})
    cards = fields.List(
        fields.String(),
        metadata={"description": "A trick that was won, or cards that only this seat sees."},
    )
    count = fields.Integer(metadata={"description": "How many cards moved."})
    pile = fields.Integer(metadata={"description": "The pile."})
    suit = fields.String(metadata={"description": "The suit that an Eight named."})
    reverse = fields.Boolean(metadata={"description": "Present if a Ten reversed the direction."})
    direction = fields.Integer(metadata={"description": "The new direction."})
    penalty = fields.Integer(metadata={"description": "The pile's new penalty."})
    points = fields.Integer(metadata={"description": "What a trick is worth, with its bonus."})
    bonus = fields.Integer(metadata={"description": "A trick's bonus."})
    combination = fields.String(
        allow_none=True, metadata={"description": "A trick's combination, if any."}
    )
    deal = fields.Integer(metadata={"description": "The number of the deal, from 1."})
    result = fields.Nested(Result, metadata={"description": "The result of the deal."})
    totals = fields.List(
        fields.Integer(), metadata={"description": "The match totals after the deal."}
    )
    winners = fields.List(
        fields.Integer(), metadata={"description": "The seats that won the match."}
    )
    name = fields.String(
        allow_none=True,
        metadata={"description": "The name of whoever joined, left, was invited or declined."},
    )
    level = fields.String(metadata={"description": "The level of a bot that took a seat."})
    rematch_id = fields.String(metadata={"description": "The id of the new match."})
    offered = fields.Boolean(metadata={"description": "True if the rematch waits for its players."})
    lapsed = fields.Boolean(metadata={"description": "True if its invitations went unanswered."})
    rule = fields.String(metadata={"description": "The house rule that brought it about."})
