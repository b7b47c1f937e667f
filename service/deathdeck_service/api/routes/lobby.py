"""Creating, listing, joining and managing matches."""

from flask import g, request, url_for

from deathdeck.validation import require
from deathdeck_service.api.access import Access, requires
from deathdeck_service.api.auth import need_secret_key
from deathdeck_service.api.blueprint import Blueprint, problems
from deathdeck_service.api.context import change_match, current_caller, open_match
from deathdeck_service.api.contract.operations import answer_header
from deathdeck_service.api.idempotency import idempotent
from deathdeck_service.api.schemas import lobby as schemas
from deathdeck_service.api.schemas.matches import View
from deathdeck_service.api.services import services
from deathdeck_service.matches import damage, lifetime, listing, lobby
from deathdeck_service.matches.change import Change, Secrets
from deathdeck_service.matches.hosted import HostedMatch, Role
from deathdeck_service.matches.join_codes import WrongCode, find_by_code, read_join_code
from deathdeck_service.matches.joining import Voucher
from deathdeck_service.matches.receipts import Outcome
from deathdeck_service.matches.views import MatchView, Preview, preview
from deathdeck_service.matches.webhooks import may_call
from deathdeck_service.problems import Problem
from deathdeck_service.store.errors import Damaged

blp = Blueprint(
    "lobby", __name__, url_prefix="/v1", description="Setting matches up, and who sits where."
)
_LOCATION = {"Location": answer_header("The path of the new match.")}


def _with_secrets(outcome: Outcome) -> dict[str, object]:
    return {"match": outcome.view, **outcome.secrets}


def _location_of(outcome: Outcome) -> dict[str, str]:
    return {"Location": url_for("matches.get_match", match_id=outcome.view["id"])}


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
            if body["webhook_url"] or body["webhook_events"]:
                raise Problem("forbidden", "A publishable key cannot set a webhook or its events.")
        if body["webhook_url"] is not None:
            _check_webhook(body["webhook_url"])
            with parts.store.link.dispensable():
                parts.store.receivers.resume(caller.app, body["webhook_url"])
        return lifetime.create(body, caller.app, bucket)

    created = caller.told(parts.writer.create(make, caller.retry_key, caller.language))
    g.match_id = created.view["id"]
    return _with_secrets(created), _location_of(created)


def _check_webhook(url: str) -> None:
    settings, key = services().settings, current_caller().key
    allowed = may_call(url, settings.webhook_hosts)
    require(allowed, "/webhook_url", "Must be an http(s) URL on a host that the operator allows.")
    signed = key or settings.webhook_secret
    require(signed, "/webhook_url", "This server has no secret to sign webhooks with.")


@blp.get("/matches")
@requires(Access.SECRET_KEY)
@blp.arguments(schemas.ListQuery, location="query", as_kwargs=True)
@blp.response(200, schemas.MatchList)
def list_matches(limit: int, cursor: str | None = None, **filters: str) -> listing.Page:
    """List the app's matches

    This always needs the app's secret key. A match must fit every filter that is given.
    """
    return listing.find(services().store, str(current_caller().app), filters, cursor, limit)


def _count_guess(wrong: bool) -> None:
    caller = current_caller()
    services().limits.count_guess(caller.address, caller.key, wrong)


def _vouch_for(reference: str) -> Voucher:
    presented = request.headers.get("X-API-Key", "")
    return Voucher(reference, need_secret_key(services().keys.verify(presented)).app, presented)


@blp.post("/joins")
@requires(Access.ANYONE)
@blp.arguments(schemas.JoinRequest, as_kwargs=True)
@blp.response(200, schemas.SeatGrant)
@problems("unauthorized", "forbidden", "not_found", "match_full", "wrong_status")
@idempotent
def join_match(join_code: str, name: str | None, reference: str | None) -> dict[str, object]:
    """Take an open seat

    The match starts when the last open seat is taken. Wrong codes are throttled.
    """
    caller, voucher = current_caller(), _vouch_for(reference) if reference else None
    code, key = read_join_code(join_code), caller.retry_key
    joined = services().writer.join(code, name, voucher, key, caller.language, _count_guess)
    g.match_id = joined.view["id"]
    return _with_secrets(caller.told(joined))


@blp.post("/joins/preview")
@requires(Access.ANYONE)
@blp.arguments(schemas.PreviewRequest, as_kwargs=True)
@blp.response(200, schemas.JoinPreview)
@problems("not_found")
def preview_join(join_code: str) -> Preview:
    """See what a join code leads to

    This takes no seat. A wrong code is throttled as it is in a join.
    """
    hosted = find_by_code(services().store.matches, read_join_code(join_code))
    _count_guess(hosted is None)
    if hosted is None:
        raise WrongCode
    g.match_id = hosted.id
    return preview(hosted)


@blp.post("/matches/<match_id>/join-code")
@requires(Access.HOST)
@blp.response(200, schemas.JoinCode)
@problems("wrong_status")
@idempotent
def replace_join_code(match_id: str) -> Secrets:
    """Replace a lost or leaked join code

    For the host, while the match is waiting. The old code stops working.
    """
    return change_match(match_id, lambda hosted, _: lobby.replace_join_code(hosted)).secrets


@blp.post("/matches/<match_id>/start")
@requires(Access.HOST)
@blp.arguments(schemas.StartRequest, as_kwargs=True)
@blp.response(200, View)
@problems("stale_version", "wrong_status")
@idempotent
def start_match(match_id: str, level: str, fill: bool, version: int | None) -> MatchView:
    """Start without waiting for the open seats

    For the host, while the match is waiting. Bots take the open seats, or the seats are dropped.
    """

    def start(hosted: HostedMatch, role: Role) -> Change:
        return lobby.fill_with_bots(hosted, level) if fill else lobby.drop_open_seats(hosted)

    return change_match(match_id, start, version).view


@blp.post("/matches/<match_id>/seats/<int:seat>/bot")
@requires(Access.HOST)
@blp.arguments(schemas.BotRequest, as_kwargs=True)
@blp.response(200, View)
@problems("stale_version", "wrong_status")
@idempotent
def seat_bot(match_id: str, seat: int, level: str, version: int | None) -> MatchView:
    """Hand a seat to a bot

    For the host. A player's token for that seat can then only watch.
    """
    return change_match(
        match_id, lambda hosted, _: lobby.hand_to_bot(hosted, seat, level), version
    ).view


@blp.post("/matches/<match_id>/seats/<int:seat>/token")
@requires(Access.HOST)
@blp.arguments(schemas.SeatRequest, as_kwargs=True)
@blp.response(200, schemas.SeatGrant)
@problems("stale_version", "wrong_status")
@idempotent
def replace_seat_token(match_id: str, seat: int, version: int | None) -> dict[str, object]:
    """Issue a new token for a seat

    For the host. The old token stops working, on open streams too. If a bot had taken over from
    the seat's player, the player gets the seat back. Everyone is told by a `token_replaced` event,
    since this would let the host see a hand.
    """
    replaced = change_match(match_id, lambda hosted, _: lobby.replace_token(hosted, seat), version)
    return _with_secrets(replaced)


@blp.post("/matches/<match_id>/seats/<int:seat>/open")
@requires(Access.HOST)
@blp.arguments(schemas.SeatRequest, as_kwargs=True)
@blp.response(200, View)
@problems("stale_version", "wrong_status")
@idempotent
def open_seat(match_id: str, seat: int, version: int | None) -> MatchView:
    """Open a seat again

    For the host, while the match is waiting. A player's token for that seat can then only watch.
    """
    return change_match(match_id, lambda hosted, _: lobby.reopen_seat(hosted, seat), version).view


@blp.post("/matches/<match_id>/seats/<int:seat>/restore")
@requires(Access.HOST)
@blp.arguments(schemas.SeatRequest, as_kwargs=True)
@blp.response(200, View)
@problems("stale_version", "wrong_status")
@idempotent
def restore_seat(match_id: str, seat: int, version: int | None) -> MatchView:
    """Give a seat back from a bot to its player

    For the host. The token that held the seat plays it again. A seat that has resigned stays with
    its bot.
    """
    return change_match(match_id, lambda hosted, _: lobby.restore_seat(hosted, seat), version).view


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
    store, caller = services().store, current_caller()
    try:
        index = open_match(match_id)[0].index
    except Damaged:
        index = damage.index_for_its_host(store, match_id, caller.credential)
        caller.verified = True
    store.matches.delete(index)
