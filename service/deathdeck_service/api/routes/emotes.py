"""Sending and reading emotes."""

import time

from flask import g

from deathdeck_service import emotes
from deathdeck_service.api.access import Access
from deathdeck_service.api.auth import requires
from deathdeck_service.api.blueprint import Blueprint, problems
from deathdeck_service.api.context import current_caller
from deathdeck_service.api.idempotency import idempotent
from deathdeck_service.api.match_access import OpenMatch
from deathdeck_service.api.schemas import strangers as schemas
from deathdeck_service.api.services import services
from deathdeck_service.language import translate

blp = Blueprint("emotes", __name__, url_prefix="/v1", description="What seats can say.")


@blp.get("/emotes")
@requires(Access.ANYONE)
@blp.response(200, schemas.EmoteChoices)
def list_emotes() -> dict[str, object]:
    """List the emotes

    In the caller's language. There is no free text.
    """
    language = current_caller().language
    return {
        "emotes": [
            {"emote": emote, "emoji": emoji, "text": translate(text, language)}
            for emote, (emoji, text) in emotes.EMOTES.items()
        ]
    }


@blp.post("/matches/<match_id>/emotes")
@requires(Access.SEAT_OR_PLAYER)
@blp.arguments(schemas.EmoteRequest, as_kwargs=True)
@blp.response(201, schemas.Emote)
@problems("wrong_status")
@idempotent
def send_emote(match: OpenMatch, emote: str) -> dict[str, object]:
    """Send an emote

    For a seat, until ten minutes after the end. It makes no new version, and is in no record.
    """
    caller, key = match.caller, match.caller.retry_key
    sent, caller.repeated = emotes.send(
        services().store, match.hosted, match.role.need_own_seat(), emote, key.hash if key else None
    )
    return sent.show(caller.language)


@blp.get("/matches/<match_id>/emotes")
@requires(Access.TOKEN)
@blp.arguments(schemas.EmoteQuery, location="query", as_kwargs=True)
@blp.response(200, schemas.EmoteList)
def get_emotes(match: OpenMatch, wait: float, after: str = "0") -> dict[str, object]:
    """Read the match's emotes, or wait for one

    A player gets none from those whom they have blocked.
    """
    store, caller, until = services().store, match.caller, time.monotonic() + wait
    found, cursor = emotes.read(store, match.hosted, caller.credential.player_id, int(after))
    if wait and not found:
        g.long_poll = True
        with match.wait(for_emotes=True) as waiter:
            while True:
                hosted = waiter.read().hosted
                caller.check_again(services())
                hosted.role_of(caller.credential)
                found, cursor = emotes.read(store, hosted, caller.credential.player_id, cursor)
                if found or waiter.closing or (left := until - time.monotonic()) <= 0:
                    break
                waiter.wait(left)
    return {"emotes": [sent.show(caller.language) for sent in found], "cursor": str(cursor)}
