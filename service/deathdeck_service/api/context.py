"""Who is calling, and the two ways in which a route reaches a match on their behalf."""

from dataclasses import dataclass

from flask import g

from deathdeck_service.api.access import Access
from deathdeck_service.api.services import Services, services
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
from deathdeck_service.problems import Problem
from deathdeck_service.store.apps import ApiKey
from deathdeck_service.store.values.players import Profile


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
    player: Profile | None = None
    signer: str = ""
    """What shows that the caller is the player: see `Identity.check`."""
    retry_key: RetryKey | None = None
    verified: bool = False
    """Whether the token has opened the match."""
    repeated: bool = False
    """Whether the answer is that of an earlier request."""

    @property
    def app(self) -> str | None:
        return self.key.app if self.key else self.player["app"] if self.player else None

    @property
    def has_secret_key(self) -> bool:
        return self.key is not None and not self.key.publishable

    @property
    def is_public(self) -> bool:
        """Whether anyone at all could be this caller of an app."""
        if self.player and not self.has_secret_key:
            return self.player["public"] or self.key is not None
        return self.key is not None and self.key.publishable

    @property
    def credential(self) -> Credential:
        if self.player:
            return Credential(player_id=self.player["id"])
        return Credential(app=self.app) if self.host_key else Credential(self.token_hash)

    @property
    def key_hash(self) -> str | None:
        """Of the secret key that gives the caller its rights, directly or through a ticket."""
        if self.host_key:
            return tokens.digest(self.host_key)
        return None if self.token else tokens.key_in(self.ticket)

    def check_again(self, parts: Services) -> None:
        """For a request that has waited: its key may be revoked, or its device signed out."""
        if key_hash := self.key_hash:
            parts.keys.check_active(key_hash)
        if self.player:
            parts.identity.check(self.player["id"], self.signer)

    def told(self, outcome: Outcome) -> Outcome:
        self.repeated = outcome.repeated
        return outcome


def current_caller() -> Caller:
    caller: Caller = g.caller
    return caller


def current_player() -> Profile:
    player = current_caller().player
    if player is None:
        raise Problem("forbidden", "This needs a player token, or the secret key with X-Player-Id.")
    return player


def language() -> str:
    return choose_language(this_request().headers.get("Accept-Language", "")[:200])


def open_match(match_id: str) -> tuple[HostedMatch, Role]:
    caller = current_caller()
    hosted = load(services().store, match_id)
    if caller.ticket and not caller.token and not caller.player:
        hashes, now = hosted.token_hashes(), now_ms() // 1000
        caller.token_hash = tokens.ticket_holder(caller.ticket, match_id, hashes, now) or ""
    role = hosted.role_of(caller.credential)
    caller.access.check(role)
    caller.verified = True
    return hosted, role


def wait_on(hosted: HostedMatch, *, for_changes: bool = True) -> Waiter:
    """Takes one of the caller's places among this process's waiting requests."""
    credential = current_caller().credential
    subjects = (hosted.id, credential.player_id) if for_changes else ()
    return services().waiters.join(hosted.app, hosted.holder_of(credential), *subjects)


def wait_on_player() -> Waiter:
    player = current_player()
    return services().waiters.join(player["app"], player["id"], player_id=player["id"])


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
