"""Creating, listing, joining and managing matches."""

from flask_smorest import Blueprint  # type: ignore[import-untyped]

from deathdeck.reading import Json, require
from deathdeck_service.api.call import Call
from deathdeck_service.api.operation import Operation
from deathdeck_service.api.schemas import matches as shapes
from deathdeck_service.matches import lobby
from deathdeck_service.matches.hosted import HostedMatch
from deathdeck_service.matches.notices import may_call
from deathdeck_service.matches.play import Change
from deathdeck_service.matches.views import summary
from deathdeck_service.problems import Problem
from deathdeck_service.store.apps import match_id_in

blueprint = Blueprint(
    "lobby", __name__, url_prefix="/v1", description="Setting matches up, and who sits where."
)
_REFUSED = ("forbidden", "wrong_status")


def _managing(
    path: str,
    name: str,
    answer: type[shapes.View | shapes.SeatGrant] = shapes.View,
    body: type[shapes.BotRequest] | None = None,
    status: int = 200,
) -> Operation:
    path = f"/matches/<match_id>/{path}"
    return Operation(
        blueprint, "POST", path, name, "token", answer, status, body, retries=True, errors=_REFUSED
    )


@Operation(
    blueprint,
    "POST",
    "/matches",
    "createMatch",
    "key",
    shapes.CreatedMatch,
    201,
    shapes.NewMatch,
    retries=True,
    errors=("forbidden",),
)
def create_match(call: Call) -> Json:
    """Create a match

    The answer holds the match's tokens and join code, which cannot be read again.
    """
    parts = call.services
    if call.key is None:
        parts.gate.confirm_keyless()

    def make(bucket: str | None) -> tuple[HostedMatch, Change]:
        """Not called for a repeat, which gets its first answer whatever has changed since."""
        if call.key and call.key.publishable:
            parts.limits.count_public_match(call.address)
        if call.body.get("webhook_url") is not None:
            _check_webhook(call, call.body["webhook_url"])
        return lobby.create(call.body, call.app, bucket)

    created = call.answer(parts.writer.create(make, call.retry_key(), call.language))
    call.environ["deathdeck.match_id"] = created["match"]["id"]
    call.headers["Location"] = f"/v1/matches/{created['match']['id']}"
    return created


def _check_webhook(call: Call, url: str) -> None:
    settings = call.services.settings
    if call.key and call.key.publishable:
        raise Problem("forbidden", "A publishable key cannot set a webhook.")
    allowed = may_call(url, settings.webhook_hosts)
    require(allowed, "/webhook_url", "Must be an http(s) URL on a host that the operator allows.")
    signed = call.key or settings.webhook_secret
    require(signed, "/webhook_url", "This server has no secret to sign webhooks with.")


@Operation(
    blueprint,
    "GET",
    "/matches",
    "listMatches",
    "key",
    shapes.MatchList,
    query=shapes.ListQuery,
    errors=("forbidden",),
)
def list_matches(call: Call) -> Json:
    """List the app's matches

    This always needs the app's secret key.
    """
    if call.key is None:
        raise Problem("unauthorized", "Listing matches needs an app's secret key in X-API-Key.")
    if call.key.publishable:
        raise Problem("forbidden", "A publishable key cannot list matches.")
    store, app, limit = call.services.store, call.key.app, call.query.get("limit", 20)
    listings = store.apps.listings(app, call.query.get("cursor"), limit + 1)
    page = listings[:limit]
    states = store.matches.load_many([match_id_in(listing) for listing in page])
    for listing, state in zip(page, states, strict=True):
        if state is None:
            store.apps.unlist(app, listing)
    return {
        "matches": [summary(HostedMatch.restore(state)) for state in states if state],
        "next_cursor": page[-1] if len(listings) > limit else None,
    }


@Operation(
    blueprint,
    "POST",
    "/joins",
    "joinMatch",
    "anyone",
    shapes.SeatGrant,
    body=shapes.JoinRequest,
    retries=True,
    errors=("not_found", "match_full", "wrong_status"),
)
def join_match(call: Call) -> Json:
    """Take an open seat

    The match starts when the last open seat is taken. Wrong codes are throttled.
    """
    parts, code, name = call.services, call.body["join_code"], call.body.get("name")
    parts.limits.check_guesses(call.address, call.key, wrong=False)
    try:
        return call.answer(parts.writer.join(code, name, call.retry_key(), call.language))
    except Problem as problem:
        if problem.code == "not_found":
            parts.limits.check_guesses(call.address, call.key, wrong=True)
        raise


@_managing("start", "startMatch", body=shapes.BotRequest)
def start_match(call: Call) -> Json:
    """Fill the open seats with bots, and start

    For the host, while the match is waiting.
    """
    level = call.body.get("level")
    return call.change_match(lambda hosted, role: lobby.fill_with_bots(hosted, role, level))


@_managing("seats/<int:seat>/bot", "seatBot", body=shapes.BotRequest)
def seat_bot(call: Call, seat: int) -> Json:
    """Hand a seat to a bot

    For the host. A player's token for that seat can then only watch.
    """
    level = call.body.get("level")
    return call.change_match(lambda hosted, role: lobby.hand_to_bot(hosted, role, seat, level))


@_managing("seats/<int:seat>/token", "replaceSeatToken", shapes.SeatGrant)
def replace_seat_token(call: Call, seat: int) -> Json:
    """Issue a new token for a seat

    For the host. The old token stops working, on open streams too. If a bot had taken over from
    the seat's player, the player gets the seat back. Everyone is told by a `token_replaced` event,
    since this would let the host see a hand.
    """
    return call.change_match(lambda hosted, role: lobby.replace_token(hosted, role, seat))


@_managing("leave", "leaveMatch")
def leave_match(call: Call) -> Json:
    """Leave your seat

    The `medium` bot plays on; before the start, the seat is open again. Your token can then only
    watch.
    """
    return call.change_match(lobby.leave)


@_managing("abandon", "abandonMatch")
def abandon_match(call: Call) -> Json:
    """End the match with no winner

    For the host. The match can still be read until it expires.
    """
    return call.change_match(lobby.abandon)


@_managing("rematch", "startRematch", status=201)
def start_rematch(call: Call) -> Json:
    """Start a rematch

    For the host, once the match is over. The answer is the view of a new match with the same
    seats, settings and tokens. Everyone else finds its id in the old match's `rematch_id`.
    """
    view = call.change_match(lobby.rematch)
    call.headers["Location"] = f"/v1/matches/{view['id']}"
    return view


@Operation(
    blueprint,
    "DELETE",
    "/matches/<match_id>",
    "deleteMatch",
    "token",
    None,
    204,
    errors=("forbidden",),
)
def delete_match(call: Call) -> None:
    """Delete the match

    For the host. Its cards, log and record are gone for good, and its streams end.
    """
    hosted, role = call.open_match()
    role.need_host()
    call.services.store.matches.delete(hosted.filing)
