"""Quick play."""

import time
from functools import partial

from flask import g, url_for

from deathdeck_service.api.access import Access
from deathdeck_service.api.auth import requires
from deathdeck_service.api.blueprint import Blueprint, problems
from deathdeck_service.api.context import current_caller, current_player, wait_on_player
from deathdeck_service.api.contract.operations import response_header
from deathdeck_service.api.idempotency import idempotent
from deathdeck_service.api.schemas import seeks as schemas
from deathdeck_service.api.services import services
from deathdeck_service.clock import now_ms
from deathdeck_service.players.seeks import NewSeek, due_at
from deathdeck_service.players.views import show_seek

blp = Blueprint("seeks", __name__, url_prefix="/v1/seeks", description="Finding opponents.")


@blp.post("")
@requires(Access.PLAYER)
@blp.arguments(schemas.SeekRequest)
@blp.response(201, schemas.Seek, headers={"Location": response_header("The path of the seek.")})
@problems("not_found")
@idempotent
def create_seek(body: NewSeek) -> tuple[dict[str, object], dict[str, str]]:
    """Seek a match

    People are paired with people and programs with programs, the nearest in rating first. The
    match has no hints and its seats are in a random order. No player hosts it: only the app's
    secret key can act as its host. A repeated request gets the seek as it now stands. When a person
    is matched, their other seeks with turns shorter than an hour are cancelled.
    """
    caller = current_caller()
    admit = partial(caller.admit, "seeks")
    seek, caller.repeated = services().quick_play.seek(
        body, current_player(), caller.retry_key, admit
    )
    return show_seek(seek), {"Location": url_for("seeks.get_seek", seek_id=seek.id)}


@blp.get("")
@requires(Access.PLAYER)
@blp.response(200, schemas.SeekList)
def list_seeks() -> dict[str, object]:
    """List your waiting seeks

    An app that has restarted can go on waiting for them.
    """
    player, quick_play = current_player(), services().quick_play
    seeks = [quick_play.read(player, seek.id) for seek in quick_play.waiting(player.app, player.id)]
    return {"seeks": [show_seek(seek) for seek in seeks if seek.status == "waiting"]}


@blp.get("/<seek_id>")
@requires(Access.PLAYER)
@blp.arguments(schemas.SeekQuery, location="query", as_kwargs=True)
@blp.response(200, schemas.Seek)
def get_seek(seek_id: str, wait: float) -> dict[str, object]:
    """Read a seek, or wait for it

    When a wait runs out, the response is 200 with the seek as it is.
    """
    player, until = current_player(), time.monotonic() + wait
    seek = services().quick_play.read(player, seek_id)
    if seek.status != "waiting" or not wait:
        return show_seek(seek)
    g.long_poll = True
    with wait_on_player() as waiter:
        while True:
            current_caller().check_again(services())
            seek, left = services().quick_play.read(player, seek_id), until - time.monotonic()
            if seek.status != "waiting" or left <= 0 or waiter.closing:
                return show_seek(seek)
            waiter.wait(min(left, max(0.01, (due_at(seek) - now_ms()) / 1000)))


@blp.delete("/<seek_id>")
@requires(Access.PLAYER)
@blp.response(204)
@problems("wrong_status")
def cancel_seek(seek_id: str) -> None:
    """Cancel a seek

    After a 204 it never gets a match. If it has one already, the response is 409.
    """
    services().quick_play.cancel(current_player(), seek_id)
