"""Starting, offering and accepting a rematch."""

from deathdeck_service.api.context import Caller
from deathdeck_service.api.match_access import OpenMatch
from deathdeck_service.api.services import services
from deathdeck_service.matches import joining
from deathdeck_service.matches.change import Change
from deathdeck_service.matches.receipts import Outcome
from deathdeck_service.matches.rematch import HasRematch
from deathdeck_service.models.match import HostedMatch, Role
from deathdeck_service.players.invitations import InvitationQuota
from deathdeck_service.players.rematches import start_or_offer
from deathdeck_service.problems import Problem
from deathdeck_service.store.matches import Loaded


def start_offer_or_accept(match: OpenMatch) -> Outcome:
    caller, store = match.caller, services().store
    quota = InvitationQuota(store, services().settings.idle_seconds)

    def rematch(hosted: HostedMatch, role: Role) -> Change:
        quota.release()
        change = start_or_offer(store, quota, hosted, role)
        by_its_app = caller.has_secret_key and caller.app == hosted.app
        if hosted.app and not by_its_app and (hosted.public or caller.is_public):
            services().limits.count_public("matches", caller.address)
        return change

    try:
        return match.change(rematch)
    except Problem as problem:
        quota.release()
        if not isinstance(problem, HasRematch):
            raise
        return _accept(caller, problem)


def _accept(caller: Caller, refusal: HasRematch) -> Outcome:
    """Takes a second offer as the answer to the first."""
    player, offered = caller.player, services().store.matches.find(refusal.rematch_id)
    if not player or not offered or not offered.live or offered.seat_of(player.id) is None:
        raise refusal
    return services().writer.change(
        Loaded(offered, None),
        caller.credential,
        lambda hosted, _: joining.accept(hosted, player),
        None,
        caller.language,
    )
