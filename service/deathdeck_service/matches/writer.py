"""The one write path, for players, hosts, bots and clocks."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from deathdeck.reading import Json
from deathdeck_service.clock import now_ms
from deathdeck_service.language import N_
from deathdeck_service.matches import history, lobby, tokens
from deathdeck_service.matches.calls import GRACE_MS, call_worker
from deathdeck_service.matches.hosted import LIVE, SPECTATOR, HostedMatch, Role, found
from deathdeck_service.matches.notices import webhooks_for
from deathdeck_service.matches.play import Change
from deathdeck_service.matches.receipts import RetryKey
from deathdeck_service.matches.views import show_change
from deathdeck_service.problems import Problem
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store
from deathdeck_service.store.connection import REDIS_ERRORS
from deathdeck_service.store.matches import Receipt, Write

_TRIES = 20

Action = Callable[[HostedMatch, Role], Change]
Maker = Callable[[str | None], tuple[HostedMatch, Change]]
"""Makes a new match in the given bucket, or in any."""


class Outcome(NamedTuple):
    answer: Json
    repeated: bool = False


class Writer:
    """Each request loads, acts and commits. If another writer got in first, it starts again."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._matches = store.matches
        self._settings = settings

    def change(
        self, match_id: str, token_hash: str, action: Action, key: RetryKey | None, language: str
    ) -> Outcome:
        for _ in range(_TRIES):
            state, receipt = self._matches.load(match_id, key.hash if key else None)
            hosted = found(state)
            role = hosted.role_of(token_hash)
            if key and receipt:
                return Outcome(self._repeat(match_id, token_hash, key, receipt), repeated=True)
            change = action(hosted, role)
            answer = self._store_request(hosted, change, hosted.role_of(token_hash), key, language)
            if answer:
                return Outcome(answer)
        raise _contended()

    def create(self, make: Maker, key: RetryKey | None, language: str) -> Outcome:
        for _ in range(_TRIES):
            if key and (receipt := self._matches.receipt_apart(key.bucket, key.hash)):
                return Outcome(key.unseal(receipt), repeated=True)
            # The key picks the bucket, so that the match and its receipt are stored together.
            hosted, change = make(key.bucket if key else None)
            answer = self._store_request(hosted, change, SPECTATOR, key, language, apart=True)
            if answer:
                return Outcome(answer)
        raise _contended()

    def join(self, typed: str, name: str | None, key: RetryKey | None, language: str) -> Outcome:
        code = tokens.read_join_code(typed)
        for _ in range(_TRIES):
            match_id = code and self._matches.find_join_code(code[0], tokens.digest(code))
            state = self._matches.load(match_id)[0] if match_id else None
            # After the state, or a twin request could take the last seat between the two reads.
            if key and (receipt := self._join_receipt(key, code)):
                return Outcome(key.unseal(receipt), repeated=True)
            if state is None:
                raise Problem("not_found", N_("No match has that join code."))
            hosted = HostedMatch.restore(state)
            change, role = lobby.join(hosted, name)
            answer = self._store_request(hosted, change, role, key, language, apart=True)
            if answer:
                return Outcome(answer)
        raise _contended()

    def commit(self, hosted: HostedMatch, change: Change) -> bool:
        """For a worker, which has no caller to answer and calls the next worker itself."""
        return self._matches.commit(self._next_version(hosted, change), None)

    def _join_receipt(self, key: RetryKey, code: str | None) -> Json | None:
        with_match = code and self._matches.receipt_apart(code[0], key.hash)
        return with_match or self._matches.receipt_apart(key.bucket, key.hash)

    def _repeat(self, match_id: str, token_hash: str, key: RetryKey, receipt: Json) -> Json:
        if "sealed" in receipt:
            return key.unseal(receipt)
        key.check(receipt)
        checkpoint, version, language = receipt["answer"]
        then, events = history.rewind(self._matches, match_id, checkpoint, version)
        return show_change(then, then.role_of(token_hash), events, language)

    def _store_request(
        self,
        hosted: HostedMatch,
        change: Change,
        role: Role,
        key: RetryKey | None,
        language: str,
        apart: bool = False,
    ) -> Json | None:
        """The answer, once it is safely stored. `None` if another writer got in first."""
        write = self._next_version(hosted, change)
        shown, told = change.rematch or (hosted, change)
        also = self._next_version(shown, told) if change.rematch else None
        if shown.version == 1 and shown.app:
            self._make_room(shown.app, shown.id[0])
        answer = show_change(shown, role, told.events, language)
        if change.answer:
            answer = change.answer(answer)

        receipt = None
        if key and (change.answer or change.rematch):
            receipt = Receipt(key.hash, key.sealed_receipt(answer), apart)
        elif key:
            # Naming the version takes far less memory than the view would.
            where = (hosted.checkpoint, hosted.version, language)
            receipt = Receipt(key.hash, key.receipt(answer=where), apart)
        if not self._matches.commit(write, receipt, also):
            return None

        # The change is stored. Nothing after this may turn it into an error.
        with suppress(*REDIS_ERRORS):
            if key and receipt and apart and key.bucket != hosted.id[0]:
                # Lets the same key be recognised when it comes with another join code.
                self._matches.copy_receipt(key.bucket, receipt)
            call_worker(self._store.queues, shown)
        return answer

    def _make_room(self, app: str, bucket: str) -> None:
        most = self._settings.max_live_matches
        if self._store.apps.live_matches(app) >= most:
            detail = f"This app has {most} unfinished matches. Finish, abandon or delete some."
            raise Problem("rate_limited", detail, retry_after=30)
        self._store.apps.tidy(app, bucket)

    def _next_version(self, hosted: HostedMatch, change: Change) -> Write:
        happened = {event["type"]: event for event in change.events}
        hosted.version += 1
        follows, hosted.changed_at = hosted.changed_at, now_ms()
        _wind_clock(hosted, "turn_started" in happened)
        if "deal_started" in happened:
            hosted.dealt_at_version = hosted.version
        # Between checkpoints the log holds only moves, which `history.rewind` plays again.
        if change.move is None or "deal_started" in happened:
            hosted.checkpoint = hosted.version

        state = hosted.dump()
        entry = {"at": hosted.changed_at, **(change.move or {}), "events": change.events}
        if hosted.checkpoint == hosted.version:
            entry["state"] = state
        elif hosted.deadline is not None:
            entry["deadline"] = hosted.deadline

        live = hosted.status in LIVE
        keep = self._settings.idle_seconds if live else self._settings.finished_seconds
        due_at = hosted.worker_needed_at()
        if due_at is not None and due_at <= hosted.changed_at:
            due_at = hosted.changed_at + GRACE_MS  # a worker is called at once; this is the net
        ended = happened.get("deal_ended")
        return Write(
            filing=hosted.filing,
            version=hosted.version,
            follows=follows,
            state=state,
            entry=entry,
            # A match is not idle while its clock runs.
            keep_ms=(keep + (hosted.turn_seconds or 0) * (hosted.deadline is not None)) * 1000,
            live=live,
            joinable=hosted.status == "waiting",
            due_at=due_at,
            result=(ended["deal"], ended["result"]) if ended else None,
            webhooks=webhooks_for(hosted, change.events),
        )


def _wind_clock(hosted: HostedMatch, new_turn: bool) -> None:
    if hosted.turn_seconds is None or hosted.turn is None or hosted.bot_on_turn:
        hosted.deadline, hosted.timed_out = None, False
    elif new_turn or hosted.deadline is None:
        hosted.deadline, hosted.timed_out = hosted.changed_at + hosted.turn_seconds * 1000, False


def _contended() -> Problem:
    return Problem("unavailable", "Too many requests are changing this match at once.")
