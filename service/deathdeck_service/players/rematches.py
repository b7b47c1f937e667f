"""Decides whether a rematch starts at once or is an offer, and counts an offer's invitations."""

from deathdeck_service.matches import rematch
from deathdeck_service.matches.change import Change
from deathdeck_service.models.match import HostedMatch, Role
from deathdeck_service.players.identity import need_not_banned
from deathdeck_service.players.invitations import InvitationQuota, blockers_of
from deathdeck_service.store import Store


def start_or_offer(store: Store, quota: InvitationQuota, hosted: HostedMatch, role: Role) -> Change:
    sat = [seat.player_id for seat in hosted.seats if seat.player_id]
    if role.app or not sat:
        return rematch.start(hosted)
    sender_id = hosted.host_id if role.held is None else hosted.seats[role.held].player_id
    players = store.players.profiles([*sat, sender_id])
    if sender_id in players:
        need_not_banned(players[sender_id])  # who may have come with the host token
    change = rematch.offer(hosted, role, sender_id, players, blockers_of(store, sender_id, sat))
    assert change.rematch
    quota.take_for(change.rematch[0])
    return change
