"""What a change means for the match's players: their lists, their events and their ratings."""

from collections.abc import Iterator

from deathdeck.games import GAMES
from deathdeck_service.matches.change import Change
from deathdeck_service.matches.events import MatchEvent
from deathdeck_service.matches.hosted import HostedMatch
from deathdeck_service.store.inboxes import ENDED
from deathdeck_service.store.values.players import Fact, Listed, Placing

_ENDS = ("match_ended", "match_abandoned")


def facet(status: str | None, your_turn: bool | None) -> str:
    """There is one for each way to filter a player's list, so no page needs a search."""
    return f"{status or 'any'}:{'any' if your_turn is None else str(your_turn).lower()}"


def is_on_turn(hosted: HostedMatch, player_id: str) -> bool:
    turn = hosted.turn
    return turn is not None and hosted.seats[turn].player_id == player_id and not hosted.bot_on_turn


def facets_for(hosted: HostedMatch, player_id: str) -> list[str]:
    """There are none if the match does not belong in the player's list."""
    number = hosted.seat_of(player_id)
    has_seat = number is not None and (hosted.live or hosted.seats[number].held)
    if not has_seat and player_id != hosted.host_id:
        return []
    turns = (None, is_on_turn(hosted, player_id))
    facets = [facet(status, turn) for status in (None, hosted.status) for turn in turns]
    return facets if hosted.live else [*facets, ENDED]


def listed(hosted: HostedMatch) -> Listed:
    return {
        "game": hosted.match.game,
        "status": hosted.status,
        "rated": hosted.rated,
        "changed_at": hosted.changed_at,
        "seats": [
            {
                "seat": number,
                "kind": seat.kind,
                "name": seat.name,
                "level": seat.level,
                "player_id": seat.player_id,
                "total": total,
                "resigned": hosted.has_resigned(number),
            }
            for number, (seat, total) in enumerate(
                zip(hosted.seats, hosted.match.totals, strict=True)
            )
        ],
        "winners": hosted.match.winners,
    }


def _ending(hosted: HostedMatch, *, with_guests: bool = True) -> Listed:
    """A player's name is read from the player, so that erasing need not find these copies."""
    ending = listed(hosted)
    for shown, seat in zip(ending["seats"], hosted.seats, strict=True):
        if seat.player_id or (seat.token_hash and not with_guests):
            shown["name"] = None
    return ending


def fact_of(hosted: HostedMatch, change: Change, players: list[str]) -> Fact | None:
    """`hosted` is at the change's version. Most moves concern nobody's list."""
    happened = {event["type"] for event in change.events}
    if hosted.checkpoint != hosted.version and "deal_ended" not in happened:
        if change.move is None or "turn_started" not in happened:
            return None
        moved = (change.move["seat"], hosted.turn)
        players = [p for n, seat in enumerate(hosted.seats) if n in moved and (p := seat.player_id)]
    elif hosted.match.deal_number > ("deal_started" in happened):
        # Seats are given up only before the start, so former players have been told by now.
        players = [p for p in players if p == hosted.host_id or hosted.seat_of(p) is not None]
    if not players:
        return None
    return {
        "listing": hosted.index.listing,
        "app": hosted.app,
        "version": hosted.version,
        "ending": None if hosted.live else _ending(hosted),
        "notices": [
            {
                "player_id": player_id,
                "facets": facets_for(hosted, player_id),
                "events": list(dict.fromkeys(_events_for(hosted, player_id, change.events))),
            }
            for player_id in players
        ],
        "placings": _placings(hosted) if hosted.rated and "match_ended" in happened else [],
    }


def fact_of_deleting(hosted: HostedMatch) -> Fact | None:
    """An ended match stays in its players' lists, without the names of those who had tokens."""
    live, players = hosted.live, hosted.players()
    if not players:
        return None
    return {
        "listing": hosted.index.listing,
        "app": hosted.app,
        "version": hosted.version + 1,
        "ending": None if live else _ending(hosted, with_guests=False),
        "notices": [
            {
                "player_id": player_id,
                "facets": [] if live else facets_for(hosted, player_id),
                "events": ["match_ended"] if live and facets_for(hosted, player_id) else [],
            }
            for player_id in players
        ],
        "placings": [],
    }


def _events_for(hosted: HostedMatch, player_id: str, events: list[MatchEvent]) -> Iterator[str]:
    if hosted.seat_of(player_id) is None and player_id != hosted.host_id:
        return
    for event in events:
        match event["type"]:
            case "invited" if event["player_id"] == player_id:
                yield "invited"
            case "invitation_declined" if event.get("player_id") != player_id:
                yield "invitation_declined"
            case "deal_started" if event["deal"] == 1:
                yield "match_started"
            case "turn_started" | "seat_restored" | "seat_returned" if event["seat"] == hosted.turn:
                if is_on_turn(hosted, player_id):
                    yield "your_turn"
            case kind if kind in _ENDS:
                yield "match_ended"


def _placings(hosted: HostedMatch) -> list[Placing]:
    """By totals, then those who are away, and then those who resigned, the first to do so last."""
    match, sign = hosted.match, 1 if GAMES[hosted.match.game].lowest_wins else -1

    def standing(number: int) -> tuple[int, int]:
        if number in match.resigned:
            return 2, -match.resigned.index(number)
        return (1, 0) if hosted.is_away(number) else (0, sign * match.totals[number])

    standings = [standing(number) for number in range(match.seats)]
    return [
        {
            "player_id": seat.player_id,
            "level": None if seat.player_id or own[0] == 2 else seat.level,
            "rank": 1 + sum(other < own for other in standings),
            "won": own == min(standings) and own[0] == 0,
        }
        for seat, own in zip(hosted.seats, standings, strict=True)
    ]
