"""The match that `@requires` hands to a route, once the caller has been let in."""

from deathdeck_service.api.context import Caller
from deathdeck_service.api.idempotency import read_key
from deathdeck_service.api.services import services
from deathdeck_service.clock import now_ms
from deathdeck_service.emotes import subject_of
from deathdeck_service.matches import tokens
from deathdeck_service.matches.change import Change
from deathdeck_service.matches.receipts import Outcome
from deathdeck_service.matches.waiters import Waiter
from deathdeck_service.matches.writer import Action
from deathdeck_service.models.match import HostedMatch, Role


class OpenMatch:
    def __init__(self, caller: Caller, match_id: str, *, repeatable: bool) -> None:
        """Raises unless the caller has the role that the route asks for."""
        self._services, self.caller = services(), caller
        key = read_key(caller) if repeatable else None
        self._loaded = self._services.store.matches.load(match_id, key.hash if key else None)
        self.hosted, caller.receipt = self._loaded
        if caller.ticket and not caller.token and not caller.player:
            hashes, now = self.hosted.token_hashes(), now_ms() // 1000
            caller.token_hash = tokens.ticket_holder(caller.ticket, match_id, hashes, now) or ""
        self.role = self.hosted.role_of(caller.credential)
        # The first request may have changed the role. `@idempotent` checks that this repeats it.
        if caller.receipt is None:
            caller.access.check(self.role)

    def change(self, action: Action, version: int | None = None) -> Outcome:
        """Applies the action and commits it. With a `version`, only if the match is still at it."""
        caller = self.caller

        def if_allowed(hosted: HostedMatch, role: Role) -> Change:
            caller.access.check(role)  # again, since another writer may have got in first
            hosted.need_version(version)
            return action(hosted, role)

        outcome = self._services.writer.change(
            self._loaded, caller.credential, if_allowed, caller.retry_key, caller.language
        )
        caller.repeated = outcome.repeated
        return outcome

    def wait(self, *, for_changes: bool = True, for_emotes: bool = False) -> Waiter:
        """Registers the request as a waiter, which counts against the caller's caps."""
        hosted, credential = self.hosted, self.caller.credential
        emotes = subject_of(hosted.id) if for_emotes else None
        subjects = (hosted.id, credential.player_id, emotes) if for_changes else ()
        return self._services.waiters.join(hosted.app, hosted.holder_of(credential), *subjects)
