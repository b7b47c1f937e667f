"""Clients that play match after match, and write down everything that they are told."""

import json
import os
import random
import threading
import time
import zlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from tests.faults.caller import Caller, Refused, Stalled
from tests.faults.stalls import Standstill
from tests.support.client import OPEN, PLAYER, bot, some_move
from tests.support.servers import eventually

WITH_BOTS = {"game": "life-after-death", "seats": [PLAYER, bot("easy"), bot("medium"), bot("hard")]}
PLAYERS_ONLY = {"game": "life-after-death", "seats": [PLAYER, OPEN, OPEN, PLAYER]}
SHORT_TABLES = (WITH_BOTS, PLAYERS_ONLY)
ALL_TABLES = (
    WITH_BOTS,
    {"game": "death-joker", "seats": [PLAYER, PLAYER]},
    PLAYERS_ONLY,
    {"game": "triple-death", "seats": [PLAYER, OPEN, bot("medium"), PLAYER]},
    {"game": "death-joker", "seats": [PLAYER, OPEN, PLAYER, PLAYER]},
)
UNATTENDED = {"game": "life-after-death", "seats": [PLAYER, *[bot()] * 3], "turn_seconds": 1}
"""Its player never moves, so only bots and the clock can finish it."""
_WORTH_NOTING_SECONDS = 0.5


class Finding(NamedTuple):
    kind: str
    match_id: str | None
    detail: str


def fingerprint(view):
    """Of the cards, whether the view comes from the server or from the engine."""
    shown = [view["table"], view["stock_count"], view["you"] and view["you"]["hand"]]
    return zlib.crc32(json.dumps(shown, sort_keys=True).encode())


@dataclass
class Journal:
    """One match as its clients know it."""

    id: str
    watch_token: str
    tokens: dict
    """By seat, for the seats that the client plays."""
    dealt_at: int = 1
    acknowledged: list = field(default_factory=list)
    """(version, seat, move)"""
    sights: list = field(default_factory=list)
    """(version, seat, fingerprint)"""
    streamed: list | None = None
    """(version, events)"""

    @property
    def path(self):
        return f"/v1/matches/{self.id}"

    def saw(self, view):
        self.sights.append((view["version"], (view["you"] or {}).get("seat"), fingerprint(view)))
        return view


class Crowd:
    """Plays from entering until leaving, when each client first finishes its match.

    There is a client for each of `plans`: the tables at which it plays in turn. Each waits for
    `pause` seconds between its steps, or it would take all the CPU while a test waits. It
    gives a match up when that has stood still for `patience` seconds.
    """

    def __init__(
        self, urls, api_key, *, plans=(SHORT_TABLES,) * 3, seed=0, patience=60, deals=1, pause=0.05
    ):
        self._urls, self._api_key, self._patience = urls, api_key, patience
        self._plans, self._seed, self._deals, self._pause = plans, seed, deals, pause
        self._threads = ThreadPoolExecutor(100)
        self._leaving, self.giving_up = threading.Event(), threading.Event()
        self.callers, self.journals, self.findings = [], [], []
        self.sends_keys = True
        self.moves, self._counting = 0, threading.Lock()
        self.standstills = []
        self.still_since = {}
        """By client, when its match last moved."""

    def __enter__(self):
        self.entered_at = time.monotonic()
        self._clients = [self._threads.submit(self._client, *n) for n in enumerate(self._plans)]
        return self

    def __exit__(self, failure, *rest):
        self._leaving.set()
        if failure:
            self.giving_up.set()
            self._threads.shutdown(wait=False)
            return
        for client in self._clients:
            client.result()
        self._threads.shutdown()
        self.left_at = time.monotonic()

    def caller(self):
        caller = Caller(self._urls, self._api_key, self._patience, len(self.callers))
        self.callers.append(caller)
        return closing(caller)

    @property
    def counts(self):
        return sum((caller.counts for caller in self.callers), Counter())

    def reach(self, moves):
        """Wait until that many moves have been acknowledged, for as long as any are being."""
        while (so_far := self.moves) < moves and not self.giving_up.is_set():
            for client in self._clients:
                if client.done():
                    client.result()
            what = f"a move; found {self.findings[:3]}"
            eventually(lambda: self.moves > so_far or self.giving_up.is_set(), self._patience, what)
            time.sleep(0.05)

    def play_on(self, moves):
        self.reach(self.moves + moves)

    @contextmanager
    def noting(self, match_id):
        try:
            yield
        except Stalled as stall:
            self.findings.append(Finding("stalled", match_id, str(stall)))
        except Refused as refusal:
            kind = "lost" if refusal.status == 404 else "refused"
            self.findings.append(Finding(kind, match_id, str(refusal)))

    def _client(self, number, tables):
        with self.caller() as caller:
            for turn in count(number):
                if self._leaving.is_set():
                    return
                with self.noting(None):
                    name = f"{self._seed}-{number}-{turn}"
                    self._match(caller, tables[turn % len(tables)], name, followed=turn % 3 == 0)

    def _match(self, caller, table, name, followed):
        rng = random.Random(name)
        # Each turn of the clock takes a second, and the crowd cannot leave before the last.
        options = {"max_deals": 1 if table is UNATTENDED else rng.randint(1, self._deals)}
        self.still_since[caller] = time.monotonic()
        created = caller.post("/v1/matches", table | {"options": options, "seed": name})
        grants = [] if table is UNATTENDED else created["seat_tokens"]
        tokens = {grant["seat"]: grant["token"] for grant in grants}
        journal = Journal(created["match"]["id"], created["watch_token"], tokens)
        self.journals.append(journal)
        self._end_standstill(caller, journal, 0, "its creation")
        follower = self._threads.submit(self._follow, journal) if followed else None
        with self.noting(journal.id):
            view = created["match"]
            for _ in range(table["seats"].count(OPEN)):
                grant = caller.post("/v1/joins", {"join_code": created["join_code"]})
                tokens[grant["seat"]], view = grant["seat_token"], grant["match"]
                self._end_standstill(caller, journal, journal.dealt_at, "a join")
                journal.dealt_at += 1
            self._play(caller, journal, view, rng)
        if follower:
            follower.result()

    def _play(self, caller, journal, view, rng):
        while view["status"] == "playing" and not self.giving_up.is_set():
            version = view["version"]
            mover = "a player" if view["table"]["turn"] in journal.tokens else "a bot or the clock"
            try:
                view = journal.saw(self._step(caller, journal, view, rng))
                waited = time.monotonic() - self.still_since[caller]
                if view["version"] == version and waited > self._patience:
                    raise Stalled(f"version {version} has stood for {self._patience} seconds")
            except Stalled:
                self._end_standstill(caller, journal, version, mover)
                raise
            if view["version"] != version:
                self._end_standstill(caller, journal, version, mover)
            if self._pause:
                self._leaving.wait(self._pause)

    def _end_standstill(self, caller, journal, version, waited_for):
        start, now = self.still_since[caller], time.monotonic()
        self.still_since[caller] = now
        if now - start > _WORTH_NOTING_SECONDS:
            why = (caller.setbacks.copy(), os.getloadavg()[0])
            self.standstills.append(Standstill(journal.id, version, waited_for, start, now, *why))
        caller.setbacks.clear()

    def _step(self, caller, journal, view, rng):
        seat = view["table"]["turn"]
        token = journal.tokens.get(seat)
        if token is None:
            return caller.get(f"{journal.path}?after={view['version']}&wait=2", journal.watch_token)
        if view["you"] and view["you"]["seat"] == seat:
            # Without a version, nothing but the Idempotency-Key keeps a retry from counting twice.
            body = {"move": some_move(view, rng), "version": rng.choice((view["version"], None))}
            caller.sends_keys = self.sends_keys
            with self.noting(journal.id):
                after = caller.post(f"{journal.path}/moves", body, token)
                journal.acknowledged.append((after["version"], seat, body["move"]))
                with self._counting:
                    self.moves += 1
                return after
        return caller.get(journal.path, token)

    def _follow(self, journal):
        journal.streamed = []
        with self.noting(journal.id), self.caller() as caller:
            for version, data in caller.follow(f"{journal.path}/stream", journal.watch_token):
                journal.streamed.append((version, data["events"]))
                if data.get("view", {}).get("status") == "finished" or self.giving_up.is_set():
                    return
