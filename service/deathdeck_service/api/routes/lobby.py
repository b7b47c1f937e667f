"""Creating, listing, joining and managing matches."""

from flask import g

from deathdeck.validation import require
from deathdeck_service.api.access import Access, requires
from deathdeck_service.api.blueprint import Blueprint, problems
from deathdeck_service.api.context import change_match, current_caller, open_match
from deathdeck_service.api.contract.operations import answer_header
from deathdeck_service.api.idempotency import idempotent
from deathdeck_service.api.schemas import lobby as schemas
from deathdeck_service.api.schemas.matches import View
from deathdeck_service.api.services import services
from deathdeck_service.matches import lifetime, lobby
from deathdeck_service.matches.change import Change
from deathdeck_service.matches.hosted import HostedMatch
from deathdeck_service.matches.receipts import Outcome
from deathdeck_service.matches.stored import restore
from deathdeck_service.matches.views import MatchView, summary
from deathdeck_service.matches.webhooks import may_call
from deathdeck_service.problems import Problem
from deathdeck_service.store.apps import match_id_in

blp = Blueprint(
    "lobby", __name__, url_prefix="/v1", description="Setting matches up, and who sits where."
)
_LOCATION = {"Location": answer_header("The path of the new match.")}


def _with_secrets(outcome: Outcome) -> dict[str, object]:
    return {"match": outcome.view, **outcome.secrets}


def _location_of(outcome: Outcome) -> dict[str, str]:
    return {"Location": f"/v1/matches/{outcome.view['id']}"}


@blp.post("/matches")
@requires(Access.KEY)
@blp.arguments(schemas.NewMatch)
@blp.response(201, schemas.CreatedMatch, headers=_LOCATION)
@problems("forbidden")
@idempotent
def create_match(body: lifetime.NewMatch) -> tuple[dict[str, object], dict[str, str]]:
    """Create a match

    The answer holds the match's tokens and join code, which cannot be read again.
    """
    parts, caller = services(), current_caller()
    if caller.key is None:
        parts.keys.confirm_keyless()

    def make(bucket: str | None) -> tuple[HostedMatch, Change]:
        """Not called for a repeat, which gets its first answer whatever has changed since."""
        if caller.key and caller.key.publishable:
            parts.limits.count_public_match(caller.address)
        if body["webhook_url"] is not None:
            _check_webhook(body["webhook_url"])
        return lifetime.create(body, caller.app, bucket)

    created = caller.told(parts.writer.create(make, caller.retry_key, caller.language))
    g.match_id = created.view["id"]
    return _with_secrets(created), _location_of(created)


def _check_webhook(url: str) -> None:
    settings, key = services().settings, current_caller().key
    if key and key.publishable:
        raise Problem("forbidden", "A publishable key cannot set a webhook.")
    allowed = may_call(url, settings.webhook_hosts)
    require(allowed, "/webhook_url", "Must be an http(s) URL on a host that the operator allows.")
    signed = key or settings.webhook_secret
    require(signed, "/webhook_url", "This server has no secret to sign webhooks with.")


@blp.get("/matches")
@requires(Access.SECRET_KEY)
@blp.arguments(schemas.ListQuery, location="query", as_kwargs=True)
@blp.response(200, schemas.MatchList)
def list_matches(limit: int, cursor: str | None = None) -> dict[str, object]:
    """List the app's matches

    This always needs the app's secret key.
    """
    store, app = services().store, str(current_caller().app)
    listings = store.apps.listings(app, cursor, limit + 1)
    page = listings[:limit]
    states = store.matches.load_many([match_id_in(listing) for listing in page])
    for listing, state in zip(page, states, strict=True):
        if state is None:
            store.apps.unlist(app, listing)
    return {
        "matches": [summary(restore(state)) for state in states if state],
        "next_cursor": page[-1] if len(listings) > limit else None,
    }


@blp.post("/joins")
@requires(Access.ANYONE)
@blp.arguments(schemas.JoinRequest, as_kwargs=True)
@blp.response(200, schemas.SeatGrant)
@problems("not_found", "match_full", "wrong_status")
@idempotent
def join_match(join_code: str, name: str | None) -> dict[str, object]:
    """Take an open seat

    The match starts when the last open seat is taken. Wrong codes are throttled.
    """
    parts, caller = services(), current_caller()
    parts.limits.check_guesses(caller.address, caller.key, wrong=False)
    try:
        joined = parts.writer.join(join_code, name, caller.retry_key, caller.language)
    except Problem as problem:
        if problem.code == "not_found":
            parts.limits.check_guesses(caller.address, caller.key, wrong=True)
        raise
    return _with_secrets(caller.told(joined))


@blp.post("/matches/<match_id>/start")
@requires(Access.HOST)
@blp.arguments(schemas.BotRequest, as_kwargs=True)
@blp.response(200, View)
@problems("wrong_status")
@idempotent
def start_match(match_id: str, level: str) -> MatchView:
    """Fill the open seats with bots, and start

    For the host, while the match is waiting.
    """
    return change_match(match_id, lambda hosted, _: lobby.fill_with_bots(hosted, level)).view


@blp.post("/matches/<match_id>/seats/<int:seat>/bot")
@requires(Access.HOST)
@blp.arguments(schemas.BotRequest, as_kwargs=True)
@blp.response(200, View)
@problems("wrong_status")
@idempotent
def seat_bot(match_id: str, seat: int, level: str) -> MatchView:
    """Hand a seat to a bot

    For the host. A player's token for that seat can then only watch.
    """
    seated = change_match(match_id, lambda hosted, _: lobby.hand_to_bot(hosted, seat, level))
    return seated.view


@blp.post("/matches/<match_id>/seats/<int:seat>/token")
@requires(Access.HOST)
@blp.response(200, schemas.SeatGrant)
@problems("wrong_status")
@idempotent
def replace_seat_token(match_id: str, seat: int) -> dict[str, object]:
    """Issue a new token for a seat

    For the host. The old token stops working, on open streams too. If a bot had taken over from
    the seat's player, the player gets the seat back. Everyone is told by a `token_replaced` event,
    since this would let the host see a hand.
    """
    return _with_secrets(
        change_match(match_id, lambda hosted, _: lobby.replace_token(hosted, seat))
    )


@blp.post("/matches/<match_id>/leave")
@requires(Access.SEAT)
@blp.response(200, View)
@problems("wrong_status")
@idempotent
def leave_match(match_id: str) -> MatchView:
    """Leave your seat

    The `medium` bot plays on; before the start, the seat is open again. Your token can then only
    watch.
    """
    left = change_match(match_id, lambda hosted, role: lobby.leave(hosted, role.need_seat()))
    return left.view


@blp.post("/matches/<match_id>/abandon")
@requires(Access.HOST)
@blp.response(200, View)
@problems("wrong_status")
@idempotent
def abandon_match(match_id: str) -> MatchView:
    """End the match with no winner

    For the host. The match can still be read until it expires.
    """
    return change_match(match_id, lambda hosted, _: lifetime.abandon(hosted)).view


@blp.post("/matches/<match_id>/rematch")
@requires(Access.HOST)
@blp.response(201, View, headers=_LOCATION)
@problems("wrong_status")
@idempotent
def start_rematch(match_id: str) -> tuple[MatchView, dict[str, str]]:
    """Start a rematch

    For the host, once the match is over. The answer is the view of a new match with the same
    seats, settings and tokens. Everyone else finds its id in the old match's `rematch_id`.
    """
    started = change_match(match_id, lambda hosted, _: lifetime.rematch(hosted))
    return started.view, _location_of(started)


@blp.delete("/matches/<match_id>")
@requires(Access.HOST)
@blp.response(204)
def delete_match(match_id: str) -> None:
    """Delete the match

    For the host. Its cards, log and record are gone for good, and its streams end.
    """
    hosted, _ = open_match(match_id)
    services().store.matches.delete(hosted.index)
