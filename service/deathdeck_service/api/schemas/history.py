"""The responses about the past: statistics, daily counts and the export of records."""

from marshmallow import fields, validate

from deathdeck_service.api.schemas.base import Answer, Request
from deathdeck_service.api.schemas.fields import Moment, QueryInteger
from deathdeck_service.api.schemas.lobby import MatchSummary, PageQuery
from deathdeck_service.api.schemas.records import MatchRecord
from deathdeck_service.history.activity import MAX_DAYS


def _count(description: str) -> fields.Integer:
    return fields.Integer(required=True, metadata={"description": description})


class RatingPoint(Answer):
    """A rating, as a match or a void left it."""

    at = Moment(required=True, metadata={"description": "When it changed."})
    rating = _count("The rating from then on.")


class GameStats(Answer):
    """A player's results in one game."""

    game = fields.String(required=True, metadata={"description": "The game's id."})
    matches = _count("Finished matches, rated or not, except those that were voided.")
    wins = _count("Those with `place` 1.")
    history = fields.List(
        fields.Nested(RatingPoint),
        required=True,
        metadata={"description": "The last 1,000 changes of the rating, oldest first."},
    )


class HeadToHead(Answer):
    """The caller's results against one player, in all games."""

    matches = _count("Finished matches in which both sat.")
    wins = _count("Those in which the caller had the better place.")
    losses = _count("Those in which the other player had.")


class PlayerStats(Answer):
    """A player's results."""

    games = fields.List(
        fields.Nested(GameStats),
        required=True,
        metadata={"description": "One for each game in which the player has finished a match."},
    )
    head_to_head = fields.Nested(
        HeadToHead,
        required=True,
        allow_none=True,
        metadata={"description": "Null unless the caller is another player."},
    )


class DayStats(Answer):
    """One day's counts. Those of players are estimates, usually within 1%."""

    date = fields.String(required=True, metadata={"description": "In UTC, such as `2026-12-31`."})
    matches = _count("Matches that finished.")
    players = _count("Players who made a request.")
    new_players = _count("Players who were created.")


class AppStats(Answer):
    """How much an app is used."""

    online = _count("Players who made a request or held a stream in about the last five minutes.")
    live_matches = _count("Matches that have not ended.")
    days = fields.List(
        fields.Nested(DayStats),
        required=True,
        metadata={"description": "Every day asked for, oldest first. The last is today."},
    )


class StatsQuery(Request):
    days = QueryInteger(
        load_default=30,
        validate=validate.Range(1, MAX_DAYS),
        metadata={"description": "30 by default."},
    )


class ExportedRecord(Answer):
    """A finished match."""

    match = fields.Nested(
        MatchSummary, required=True, metadata={"description": "Its entry in the app's list."}
    )
    record = fields.Nested(MatchRecord, required=True, metadata={"description": "Its record."})


class RecordList(Answer):
    """One page of an app's records."""

    records = fields.List(
        fields.Nested(ExportedRecord),
        required=True,
        metadata={"description": "In the order in which the matches ended."},
    )
    cursor = fields.String(
        required=True,
        metadata={"description": "Send it as `after` next. If it has not changed, you have all."},
    )


class RecordsQuery(PageQuery):
    after = fields.String(
        validate=validate.Regexp("^[0-9]{1,15}$", error="Not a cursor."),
        metadata={"description": "The last `cursor`. Without it, the export starts at the oldest."},
    )
