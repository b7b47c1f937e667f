"""The one write path, for players, hosts, bots and clocks."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress

from deathdeck_service.clock import now_ms
from deathdeck_service.matches.change import Change
from deathdeck_service.matches.dispatch import call_worker
from deathdeck_service.matches.facts import fact_of_deleting
from deathdeck_service.matches.hosted import SPECTATOR, Credential, HostedMatch, Role
from deathdeck_service.matches.join_codes import find_by_code
from deathdeck_service.matches.joining import Joined
from deathdeck_service.matches.receipts import Outcome, RetryKey
from deathdeck_service.matches.stored import restore_or_404
from deathdeck_service.matches.versions import next_version
from deathdeck_service.matches.views import show, show_change
from deathdeck_service.matches.webhooks import Webhooks
from deathdeck_service.problems import Problem
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store
from deathdeck_service.store.errors import REDIS_ERRORS
from deathdeck_service.store.keyspace import NO_APP
from deathdeck_service.store.matches import NewReceipt, Write
from deathdeck_service.store.transaction import TRIES, contended
from deathdeck_service.store.values.matches import Receipt
from deathdeck_service.store.values.players import Fact

_NO_CAP = nullcontext()

Action = Callable[[HostedMatch, Role], Change]
Maker = Callable[[str | None], tuple[HostedMatch, Change]]
"""Makes a new match in the given bucket, or in any."""
Joiner = Callable[[HostedMatch], Joined]


class Writer:
    """Each request loads, acts and commits. If another writer got in first, it starts again."""

    def __init__(
        self, store: Store, settings: Settings, tell: Callable[[Fact], None] = lambda fact: None
    ) -> None:
        """`tell` gets each fact as soon as it is stored. A worker delivers any that it does not."""
        self._store = store
        self._tell = tell
        self._matches = store.matches
        self._settings = settings
        self._webhooks = Webhooks(store.apps, settings.webhook_hosts)

    def change(
        self,
        match_id: str,
        credential: Credential,
        action: Action,
        key: RetryKey | None,
        language: str,
    ) -> Outcome:
        for _ in TRIES:
            state, receipt = self._matches.load_with_receipt(match_id, key.hash if key else None)
            hosted = restore_or_404(self._store, state)
            role = hosted.role_of(credential)
            if key and receipt:
                return key.repeat(receipt, self._matches, hosted, credential)
            change = action(hosted, role)
            role = (change.rematch[0] if change.rematch else hosted).role_of(credential)
            if outcome := self._answer(hosted, change, role, key, language):
                return outcome
        raise contended()

    def create(self, make: Maker, key: RetryKey | None, language: str) -> Outcome:
        for _ in TRIES:
            if key and (receipt := self._matches.receipt_apart(key.bucket, key.hash)):
                return key.unseal(receipt, self._matches)
            # The key picks the bucket, so that the match and its receipt are stored together.
            hosted, change = make(key.bucket if key else None)
            if outcome := self._answer(hosted, change, SPECTATOR, key, language, apart=True):
                return outcome
        raise contended()

    def join(
        self,
        code: str,
        joiner: Joiner,
        key: RetryKey | None,
        language: str,
        vet: Callable[[HostedMatch | None], HostedMatch],
    ) -> Outcome:
        """`vet` is given what the code leads to, and refuses the request if that is nothing."""
        for _ in TRIES:
            found = find_by_code(self._matches, code)
            # After the state, or a twin request could take the last seat between the two reads.
            if key and (receipt := self._join_receipt(key, code)):
                return key.unseal(receipt, self._matches)
            hosted = vet(found)
            change, role = joiner(hosted)
            if outcome := self._answer(hosted, change, role, key, language, apart=True):
                return outcome
        raise contended()

    def commit(self, hosted: HostedMatch, change: Change) -> bool:
        """For a worker, which has no caller to answer and calls the next worker itself."""
        return self._store_and_tell(self._next(hosted, change), None)

    def create_once(self, hosted: HostedMatch, change: Change) -> None:
        """For a match whose id was chosen beforehand. Its receipt outlives even its deletion."""
        write = self._next(hosted, change)
        write.pulse = True
        self._store.mentions.tidy(hosted.id[0], len(write.mentioned))
        if hosted.app:
            self._store.listings.tidy(hosted.app, hosted.id[0])
        if self._store_and_tell(write, NewReceipt(hosted.id, {"request": ""}, apart=True)):
            with suppress(*REDIS_ERRORS):
                call_worker(self._store.queues, hosted)

    def delete(self, hosted: HostedMatch) -> None:
        fact = fact_of_deleting(hosted)
        self._matches.delete(hosted.index, fact)
        if fact:
            self._tell(fact)

    def _store_and_tell(
        self, write: Write, receipt: NewReceipt | None, also: Write | None = None
    ) -> bool:
        if not self._matches.commit(write, receipt, also):
            return False
        if write.fact:
            self._tell(write.fact)
        if also and also.fact:
            self._tell(also.fact)
        return True

    def _next(self, hosted: HostedMatch, change: Change) -> Write:
        return next_version(hosted, change, self._settings, self._webhooks)

    def _join_receipt(self, key: RetryKey, code: str) -> Receipt | None:
        with_match = self._matches.receipt_apart(code[0], key.hash)
        return with_match or self._matches.receipt_apart(key.bucket, key.hash)

    def _answer(
        self,
        hosted: HostedMatch,
        change: Change,
        role: Role,
        key: RetryKey | None,
        language: str,
        apart: bool = False,
    ) -> Outcome | None:
        """The answer, once it is safely stored. `None` if another writer got in first."""
        if not change.events:
            return Outcome(show(hosted, role, now_ms(), []), change.secrets)
        write = self._next(hosted, change)
        shown, told = change.rematch or (hosted, change)
        also = self._next(shown, told) if change.rematch else None
        write.pulse = shown.settings.turn_seconds is not None and shown.turn is not None
        outcome = Outcome(show_change(shown, role, told.events, language), change.secrets)

        receipt = None
        if key and (change.secrets or change.rematch):
            value = key.sealed_receipt(shown, role, outcome, language)
            receipt = NewReceipt(key.hash, value, apart)
        elif key:
            receipt = NewReceipt(key.hash, key.receipt(hosted, language), apart)
        with self._admitted(shown) if shown.version == 1 else _NO_CAP:
            if not self._store_and_tell(write, receipt, also):
                return None

        # The change is stored. Nothing after this may turn it into an error.
        with suppress(*REDIS_ERRORS):
            if key and receipt and apart and key.bucket != hosted.id[0]:
                # Lets the same key be recognised when it comes with another join code.
                self._matches.copy_receipt(key.bucket, receipt)
            call_worker(self._store.queues, shown)
        return outcome

    @contextmanager
    def room_for(self, app: str | None, match_id: str) -> Iterator[None]:
        most = self._settings.max_live_matches
        with self._store.admission.counted(app or NO_APP, match_id) as others:
            if others >= most:
                detail = f"This app has {most} unfinished matches. Finish, abandon or delete some."
                raise Problem("rate_limited", detail, retry_after=30)
            yield

    @contextmanager
    def _admitted(self, new: HostedMatch) -> Iterator[None]:
        with self.room_for(new.app, new.id):
            if new.app:
                self._store.listings.tidy(new.app, new.id[0])
            if players := new.players():
                self._store.mentions.tidy(new.id[0], len(players))
            yield
