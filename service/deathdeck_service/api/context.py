"""Who is calling, and the two ways in which a route reaches a match on their behalf."""

from dataclasses import dataclass

from flask import g

from deathdeck_service.api.access import Access
from deathdeck_service.api.services import services
from deathdeck_service.api.unproxied import this_request
from deathdeck_service.clock import now_ms
from deathdeck_service.language import choose_language
from deathdeck_service.matches import tokens
from deathdeck_service.matches.change import Change
from deathdeck_service.matches.hosted import Credential, HostedMatch, Role
from deathdeck_service.matches.receipts import Outcome, RetryKey
from deathdeck_service.matches.stored import load
from deathdeck_service.matches.waiters import Waiter
from deathdeck_service.matches.writer import Action
from deathdeck_service.store.apps import ApiKey


@dataclass(slots=True)
class Caller:
    access: Access
    """What the route asks for."""
    address: str
    language: str
    key: ApiKey | None = None
    token: str = ""
    token_hash: str = ""
    ticket: str = ""
    host_key: str = ""
    """The app's secret key, where it was sent in place of a token."""
    retry_key: RetryKey | None = None
    verified: bool = False
    """Whether the token has opened the match."""
    repeated: bool = False
    """Whether the answer is that of an earlier request."""

    @property
    def app(self) -> str | None:
        return self.key.app if self.key else None

    @property
    def credential(self) -> Credential:
        return Credential(app=self.app) if self.host_key else Credential(self.token_hash)

    def told(self, outcome: Outcome) -> Outcome:
        self.repeated = outcome.repeated
        return outcome


def current_caller() -> Caller:
    caller: Caller = g.caller
    return caller


def language() -> str:
    return choose_language(this_request().headers.get("Accept-Language", "")[:200])


def open_match(match_id: str) -> tuple[HostedMatch, Role]:
    caller = current_caller()
    hosted = load(services().store, match_id)
    if caller.ticket and not caller.token:
        hashes, now = hosted.token_hashes(), now_ms() // 1000
        caller.token_hash = tokens.ticket_holder(caller.ticket, match_id, hashes, now) or ""
    role = hosted.role_of(hosted.token_hash_for(caller.credential))
    caller.access.check(role)
    caller.verified = True
    return hosted, role


def wait_on(hosted: HostedMatch, *, for_changes: bool = True) -> Waiter:
    """Takes one of the caller's places among this process's waiting requests."""
    token_hash = hosted.token_hash_for(current_caller().credential)
    return services().waiters.join(hosted.app, token_hash, hosted.id if for_changes else None)


def change_match(match_id: str, action: Action, version: int | None = None) -> Outcome:
    """With a `version`, the change is made only to the match that the caller saw."""
    caller = current_caller()

    def if_allowed(hosted: HostedMatch, role: Role) -> Change:
        """Not asked of a repeat, since the first request may have changed the caller's role."""
        caller.access.check(role)
        hosted.need_version(version)
        return action(hosted, role)

    outcome = services().writer.change(
        match_id, caller.credential, if_allowed, caller.retry_key, caller.language
    )
    caller.verified = True
    return caller.told(outcome)
