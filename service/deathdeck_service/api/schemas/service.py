"""Problems, health and webhooks."""

from deathdeck_service.api.schemas.fields import (
    Answer,
    many,
    moment,
    nullable,
    one,
    optional,
    required,
    sometimes,
    text,
    whole,
)
from deathdeck_service.api.schemas.glossary import ABOUT_CODES, ABOUT_REASONS


class FieldError(Answer):
    """One fault in a request."""

    pointer = required(text(), "A JSON pointer into the body, or `/` and a parameter's name.")
    detail = required(text(), "What is wrong there.")


class Problem(Answer):
    """An error, as in RFC 9457."""

    type = required(text(), "Always `about:blank`; use `code`.")
    title = required(text(), "The name of the HTTP status.")
    status = required(whole(), "The HTTP status.")
    code = required(text(), ABOUT_CODES)
    detail = required(text(), "A sentence. For an illegal move it can be shown to the player.")
    reason = sometimes(text(), ABOUT_REASONS)
    rule = sometimes(text(), "For `illegal_move`: the id of the rule broken.")
    version = sometimes(whole(), "For `stale_version`: the match's version now.")
    errors = sometimes(many(FieldError), "For `invalid_request`: up to 20 faults.")


class Health(Answer):
    """A sign of life."""

    status = required(text(), "`ok`.")


class WebhookSeat(Answer):
    """Who holds a seat."""

    seat = required(whole(), "Its number, from 0.")
    kind = required(text(), "`player`, `bot` or `open`.")
    name = nullable(text(), "As it was sent.")
    reference = nullable(text(), "The app's own string.")


class WebhookData(Answer):
    """The match at the moment of a webhook. It holds no card and no token."""

    match_id = required(text(), "The match's id.")
    game = required(text(), "The game's id.")
    version = required(whole(), "Webhooks can arrive out of order; this orders them.")
    status = required(text(), "The match's status.")
    reference = nullable(text(), "The app's own string.")
    seats = required(many(WebhookSeat), "Every seat.")
    totals = required(many(whole()), "The match totals.")
    seat = sometimes(whole(), "For `your_turn`: the seat on turn.")
    deadline = optional(moment(), "For `your_turn`: when its time runs out.")
    deal = sometimes(whole(), "For `deal_ended`: the number of the deal.")
    points = sometimes(many(whole()), "For `deal_ended`: each seat's points in it.")
    winners = sometimes(many(whole()), "For `match_ended`: empty if it was abandoned.")


class Webhook(Answer):
    """The body of a webhook."""

    type = required(text(), "`your_turn`, `deal_ended` or `match_ended`.")
    timestamp = required(moment(), "When it happened.")
    data = required(one(WebhookData), "The facts.")
