"""Taking a player out of one match, and their name out of its past."""

from deathdeck_service.matches import joining, lifetime, lobby, play
from deathdeck_service.matches.change import Change
from deathdeck_service.matches.hosted import HostedMatch
from deathdeck_service.matches.stored import dump, restore
from deathdeck_service.store.values.matches import LogEntry


def erase_player(hosted: HostedMatch, player_id: str) -> Change:
    number, events = hosted.seat_of(player_id), []
    if number is not None and hosted.status == "waiting":
        invited = hosted.seats[number].invited
        events += (
            joining.decline(hosted, player_id) if invited else lobby.leave(hosted, number)
        ).events
    elif number is not None and hosted.live and not hosted.has_resigned(number):
        events += play.resign(hosted, number).events
    if hosted.status == "waiting" and hosted.host_id == player_id:
        events += lifetime.abandon(hosted).events  # or its guests would wait for ever
    _unname(hosted, player_id)
    change = Change([*events, {"type": "player_erased", "seat": None}])
    unname_entry({"at": 0, "events": change.events}, player_id)
    return change


def unname_entry(entry: LogEntry, player_id: str) -> None:
    for told in entry["events"]:
        if told.get("player_id") == player_id:
            del told["player_id"]
            told["name"] = None
    if "state" in entry:
        then = restore(entry["state"])
        _unname(then, player_id)
        entry["state"] = dump(then)


def _unname(hosted: HostedMatch, player_id: str) -> None:
    for seat in hosted.seats:
        if seat.player_id == player_id:
            seat.name = seat.reference = seat.player_id = None
    hosted.host_id = None if hosted.host_id == player_id else hosted.host_id
    hosted.former_players = [p for p in hosted.former_players or () if p != player_id] or None
