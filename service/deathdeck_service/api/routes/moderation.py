"""Blocking, reporting and banning players."""

from deathdeck.validation import require
from deathdeck_service.api.access import Access
from deathdeck_service.api.auth import requires
from deathdeck_service.api.blueprint import Blueprint, problems
from deathdeck_service.api.context import current_caller, current_player
from deathdeck_service.api.idempotency import idempotent
from deathdeck_service.api.routes.players import show_player
from deathdeck_service.api.schemas import strangers as schemas
from deathdeck_service.api.schemas.players import Player, PlayerList
from deathdeck_service.api.services import services
from deathdeck_service.language import N_
from deathdeck_service.moderation import reports
from deathdeck_service.moderation.bans import PlayerChanges
from deathdeck_service.players.views import show_players
from deathdeck_service.problems import Problem
from deathdeck_service.store.keyspace import ID
from deathdeck_service.store.reports import ALL, listing_of

MAX_BLOCKS = 1000

blp = Blueprint("moderation", __name__, url_prefix="/v1", description="Blocks, reports and bans.")


@blp.get("/me/blocks")
@requires(Access.PLAYER)
@blp.response(200, PlayerList)
def list_blocks() -> dict[str, object]:
    """List the players whom you have blocked

    The latest first, all on one page.
    """
    store, caller = services().store, current_caller()
    ids = store.blocks.of(current_player().id)
    found = store.players.profiles(ids)
    listed = [found[player_id] for player_id in ids if player_id in found]
    return {
        "players": show_players(store, listed, for_app=caller.has_secret_key),
        "next_cursor": None,
    }


@blp.put("/me/blocks/<player_id>")
@requires(Access.PLAYER)
@blp.response(204)
@problems("forbidden")
def block_player(player_id: str) -> None:
    """Block a player

    You are never paired with them, and their invitations, rematch offers and emotes do not reach
    you. They are not told.
    """
    blocks, player = services().store.blocks, current_player()
    other = services().identity.find(player.app, player_id)
    require(other.id != player.id, "/player_id", "Must be another player.")
    if len(set(blocks.of(player.id)) - {other.id}) >= MAX_BLOCKS:
        raise Problem("forbidden", N_("You have blocked too many players. Unblock one first."))
    blocks.add(player.id, other.id)


@blp.delete("/me/blocks/<player_id>")
@requires(Access.PLAYER)
@blp.response(204)
def unblock_player(player_id: str) -> None:
    """Unblock a player

    If they are not blocked, nothing changes.
    """
    if ID.fullmatch(player_id):
        services().store.blocks.remove(current_player().id, player_id)


@blp.post("/reports")
@requires(Access.PLAYER)
@blp.arguments(schemas.ReportRequest)
@blp.response(201, schemas.ReportCreated)
@problems("not_found")
@idempotent
def report_player(body: reports.NewReport) -> dict[str, object]:
    """Report a player

    The report goes to the app's list and its webhook. The same report again adds nothing.
    """
    caller, store = current_caller(), services().store
    report_id, caller.repeated = reports.submit(store, current_player(), body, caller.retry_key)
    return {"id": report_id}


@blp.get("/reports")
@requires(Access.SECRET_KEY)
@blp.arguments(schemas.ReportQuery, location="query", as_kwargs=True)
@blp.response(200, schemas.ReportList)
def list_reports(limit: int, cursor: str | None = None) -> dict[str, object]:
    """List the app's reports

    This needs the app's secret key. A report stays until you delete it, or either player is erased.
    """
    found = services().store.reports.newest(current_caller().app, ALL, cursor, limit + 1)
    return {
        "reports": [report.show() for report in found[:limit]],
        "next_cursor": listing_of(found[limit - 1]) if len(found) > limit else None,
    }


@blp.delete("/reports/<report_id>")
@requires(Access.SECRET_KEY)
@blp.response(204)
def delete_report(report_id: str) -> None:
    """Delete a report

    This needs the app's secret key.
    """
    store, app = services().store, current_caller().app
    if (report := store.reports.find(app, report_id)) is None:
        raise Problem("not_found", "This app has no such report.")
    store.reports.remove(app, report)


@blp.patch("/players/<player_id>")
@requires(Access.SECRET_KEY)
@blp.arguments(schemas.PlayerChanges)
@blp.response(200, Player)
@problems("conflict")
def change_player(body: PlayerChanges, player_id: str) -> dict[str, object]:
    """Rename, ban or relink a player

    This needs the app's secret key. A ban cancels the player's seeks, resigns their live matches
    and takes them off the leaderboards. Lifting it puts their ratings back.
    """
    identity = services().identity
    player = identity.find(current_caller().app, player_id)
    return show_player(services().bans.change(identity, player, body))
