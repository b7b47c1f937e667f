"""Taking a player out of one match, and their name out of its past."""

from typing import cast

from msgspec import Raw

from deathdeck_service.matches import joining, lifetime, lobby, play, tokens
from deathdeck_service.matches.change import Change
from deathdeck_service.models.events import MatchEvent, PlayerEvent
from deathdeck_service.models.log import LogEntry
from deathdeck_service.models.match import MATCH, HostedMatch


def withdraw_player(hosted: HostedMatch, player_id: str) -> list[MatchEvent]:
    """Ends a player's part in a live match."""
    number, events = hosted.seat_of(player_id), []
    if number is not None and hosted.status == "waiting":
        if hosted.seats[number].invited:
            events += joining.decline(hosted, player_id).events
        else:
            events += lobby.leave(hosted, number).events
    elif number is not None and hosted.live and not hosted.has_resigned(number):
        events += play.resign(hosted, number).events
    if hosted.status == "waiting" and hosted.host_id == player_id:
        events += lifetime.abandon(hosted).events  # or its guests would wait for ever
    return events


def erase_player(hosted: HostedMatch, player_id: str) -> Change:
    if player_id not in hosted.players():
        return Change([])
    events = withdraw_player(hosted, player_id)
    if hosted.host_id == player_id:  # or their host token would pass for the app's own
        hosted.host_hash = tokens.digest(tokens.new_token(tokens.HOST))
    _remove_player(hosted, player_id)
    remove_name(events, player_id)
    return Change([*events, {"type": "player_erased", "seat": None}])


def erase_from_entry(entry: LogEntry, player_id: str) -> None:
    remove_name(entry.events, player_id)
    if entry.state:
        then = entry.checkpoint()
        _remove_player(then, player_id)
        entry.state = Raw(MATCH.encode(then))


def remove_name(events: list[MatchEvent], player_id: str) -> None:
    for event in events:
        if event.get("player_id") == player_id:
            event = cast(PlayerEvent, event)
            del event["player_id"]
            event["name"] = None


def _remove_player(hosted: HostedMatch, player_id: str) -> None:
    for seat in hosted.seats:
        if seat.player_id == player_id:
            seat.name = seat.reference = seat.player_id = None
    hosted.host_id = None if hosted.host_id == player_id else hosted.host_id
    hosted.former_players = [p for p in hosted.former_players or () if p != player_id] or None
