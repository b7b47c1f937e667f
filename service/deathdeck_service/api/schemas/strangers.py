"""The bodies and responses of blocks, reports, bans and emotes."""

from collections.abc import Collection
from typing import get_args

from marshmallow import fields, validate

from deathdeck_service.api.schemas import common
from deathdeck_service.api.schemas.base import Answer, Request
from deathdeck_service.api.schemas.fields import JsonBoolean, Moment, NoLongerThan
from deathdeck_service.api.schemas.lobby import MAX_ID, PageQuery
from deathdeck_service.api.schemas.matches import MAX_WAIT_SECONDS
from deathdeck_service.emotes import EMOTES
from deathdeck_service.models.reports import Reason

MAX_NOTE = 1000
_ABOUT_REASON = "`name`, `cheating`, `abuse` or `other`."


def _text(description: str, *, allow_none: bool = False) -> fields.String:
    return fields.String(
        required=True, allow_none=allow_none, metadata={"description": description}
    )


def _one_of(choices: Collection[str], description: str) -> fields.String:
    """A choice that the contract leaves open."""
    check = validate.OneOf(choices).__call__
    return fields.String(required=True, validate=check, metadata={"description": description})


class PlayerChanges(Request):
    """What the app changes of a player. What is left out stays as it is."""

    name = common.player_name(required=False)
    name_locked = JsonBoolean(
        allow_none=True, metadata={"description": "Whether only the app can change the name."}
    )
    banned = JsonBoolean(
        allow_none=True,
        metadata={"description": "Whether the player can only read, export and erase."},
    )
    reference = fields.String(
        validate=validate.Length(max=common.MAX_REFERENCE),
        metadata={"description": "Your own id for this user, which no other player may have."},
    )


class ReportRequest(Request):
    """A complaint about another player, for the app to look at."""

    player_id = fields.String(
        required=True, validate=validate.Length(max=MAX_ID), metadata={"description": "About whom."}
    )
    # No enum, since Kotlin's cannot have a member called `name`.
    reason = _one_of(get_args(Reason), _ABOUT_REASON)
    match_id = fields.String(
        load_default=None,
        validate=validate.Length(max=MAX_ID),
        metadata={"description": "The match in which it happened. Both must have a part in it."},
    )
    note = fields.String(
        load_default=None,
        validate=NoLongerThan(MAX_NOTE),
        metadata={"description": "The reporter's own words."},
    )


class ReportCreated(Answer):
    """The report has been stored."""

    id = _text("The report's id.")


class ReportSummary(Answer):
    """What a player may know of a report about them."""

    reason = _text(_ABOUT_REASON)
    name = _text("The reported player's name at the time, or that of their seat in the match.")
    created_at = Moment(required=True, metadata={"description": "When it was made."})


class Report(ReportSummary):
    """One player's complaint about another."""

    id = _text("The report's id.")
    player_id = _text("The player who is reported.")
    reporter_id = _text("The player who made it.")
    match_id = _text("The match in which it happened.", allow_none=True)
    note = _text("As it was sent: show it as text.", allow_none=True)


class ReportList(Answer):
    """One page of an app's reports."""

    reports = fields.List(
        fields.Nested(Report), required=True, metadata={"description": "Newest first."}
    )
    next_cursor = common.NEXT_CURSOR


class ReportQuery(PageQuery):
    cursor = common.LISTING_CURSOR


class ReportWebhook(Answer):
    """The body of a report's webhook."""

    type = _text("`player_reported`.")
    timestamp = Moment(required=True, metadata={"description": "When it happened."})
    data = fields.Nested(Report, required=True, metadata={"description": "The report."})


class EmoteText(Answer):
    emote = _text("Its id. A release can add more.")
    text = _text("What it says, in the caller's language.")


class EmoteChoice(EmoteText):
    """An emote that a seat can send."""

    emoji = _text("A picture for it.")


class EmoteChoices(Answer):
    """All the emotes."""

    emotes = fields.List(
        fields.Nested(EmoteChoice), required=True, metadata={"description": "In a menu's order."}
    )


class EmoteRequest(Request):
    """An emote to send."""

    emote = _one_of(EMOTES, "An id from `listEmotes`.")


class Emote(EmoteText):
    """An emote that was sent."""

    seat = fields.Integer(required=True, metadata={"description": "The seat that sent it."})
    at = Moment(required=True, metadata={"description": "When."})


class EmoteList(Answer):
    """A match's emotes since a cursor."""

    emotes = fields.List(
        fields.Nested(Emote), required=True, metadata={"description": "Oldest first."}
    )
    cursor = _text("Send it as `after` next.")


class EmoteQuery(Request):
    after = fields.String(
        validate=validate.Regexp("^[0-9]{1,15}$", error="Not a cursor."),
        metadata={"description": "The last `cursor`. Without it, you get all that are kept."},
    )
    wait = fields.Float(
        load_default=0,
        validate=validate.Range(0, MAX_WAIT_SECONDS),
        metadata={"description": "Hold the request for up to this many seconds, until an emote."},
    )
