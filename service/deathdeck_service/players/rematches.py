"""Decides whether a rematch starts at once or is an offer, and counts an offer's invitations."""

from collections.abc import Mapping

from deathdeck_service.matches import rematch
from deathdeck_service.matches.change import Change
from deathdeck_service.models.match import HostedMatch, Role
from deathdeck_service.models.players import Profile
from deathdeck_service.players.identity import need_not_banned
from deathdeck_service.players.invitations import InvitationQuota, blockers_of
from deathdeck_service.store import Store


def start_or_offer(store: Store, quota: InvitationQuota, hosted: HostedMatch, role: Role) -> Change:
    sat = [seat.player_id for seat in hosted.seats if seat.player_id]
    sender_id = hosted.host_id if role.held is None else hosted.seats[role.held].player_id
    players = store.players.profiles([*sat, sender_id]) if sat else {}
    if role.app or not sat:
        return _start(hosted, players)
    if sender_id in players:
        need_not_banned(players[sender_id])  # who may have come with the host token
    if role.held is not None:
        _take_turn_to_offer(store, hosted, role.held)
    # A host token that a publishable key made could be in any player's hands.
    senders = sat if hosted.public and not sender_id else [sender_id]
    change = rematch.offer(hosted, role, sender_id, players, blockers_of(store, senders, sat))
    assert change.rematch
    quota.take_for(change.rematch[0])
    return change


def _start(hosted: HostedMatch, players: Mapping[str, Profile]) -> Change:
    change = rematch.start(hosted)
    assert change.rematch
    for seat in change.rematch[0].seats:
        if player := players.get(seat.player_id or ""):
            need_not_banned(player)
            seat.take_for(player, seat.name)  # whose name may have been locked since
    return change


def _take_turn_to_offer(store: Store, hosted: HostedMatch, seat: int) -> None:
    """Each seat can offer once, so an offer that came to nothing does not stop the others."""
    if hosted.rematch_id and hosted.offered_by and seat not in hosted.offered_by:
        earlier = store.matches.find(hosted.rematch_id)
        if earlier is None or (earlier.abandoned and not earlier.match.deal_number):
            hosted.rematch_id = None
    hosted.offered_by = [*(hosted.offered_by or ()), seat]
