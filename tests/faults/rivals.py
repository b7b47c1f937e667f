"""A second app that takes all it can get for some seconds. The crowd's matches must play on."""

import math
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress

from tests.faults.caller import NO_ANSWER, Caller, Refused, Stalled
from tests.support.client import PLAYER, bot
from tests.support.servers import eventually

_GAME = "life-after-death"
_PATIENCE_SECONDS = 120


@contextmanager
def _putting_up_with(status):
    try:
        yield
    except Refused as refusal:
        if refusal.status != status:
            raise


class Rival:
    """The longer it stays, the more it asks for at once."""

    def __init__(self, urls, api_key, receiver):
        self._urls, self._api_key, self._receiver = urls, api_key, receiver

    def _caller(self, first=0, patience=_PATIENCE_SECONDS):
        return closing(Caller(self._urls, self._api_key, patience, first))

    def ask_for_hard_moves(self, seconds):
        with self._caller() as caller:
            position = caller.post(f"/v1/games/{_GAME}/deal", {})["position"]
        until, loops = time.monotonic() + seconds, math.ceil(3 * seconds)

        def loop(number):
            # A seed buys a far longer search than the worker's own time for a move.
            body = {"position": position, "level": "hard", "seed": "long" if number % 2 else None}
            with self._caller(number // 2, patience=1) as caller:
                while time.monotonic() < until:
                    with suppress(Stalled), _putting_up_with(429):
                        caller.post(f"/v1/games/{_GAME}/bot-move", body)
                    time.sleep(0.02)

        with ThreadPoolExecutor(loops) as threads:
            list(threads.map(loop, range(loops)))

    def flood_with_bots(self, seconds):
        with self._matches(50 * seconds, seats=[bot("hard")] * 4):
            time.sleep(seconds)

    def pile_up_webhooks(self, seconds):
        self._receiver.open.clear()
        self._receiver.calls.clear()
        try:
            with self._matches(25 * seconds, seats=[PLAYER] * 4, webhook_url=self._receiver.url):
                eventually(lambda: self._receiver.calls, _PATIENCE_SECONDS, "a webhook")
                time.sleep(2 * seconds)
        finally:
            self._receiver.open.set()

    def open_streams(self, seconds):
        with (
            self._matches(1, seats=[bot()] * 4, bot_pause_seconds=1) as (created,),
            ExitStack() as streams,
        ):
            path = f"/v1/matches/{created['match']['id']}/stream"
            headers = {"Authorization": f"Bearer {created['watch_token']}"}
            for server in range(len(self._urls)):
                with self._caller(server) as caller, suppress(*NO_ANSWER):
                    for _ in range(math.ceil(50 * seconds)):
                        stream = streams.enter_context(closing(caller.connect()))
                        stream.request("GET", path, headers=headers)
            time.sleep(seconds)

    @contextmanager
    def _matches(self, count, **fields):
        with self._caller() as caller:
            body = {"game": _GAME, **fields}
            made = [caller.post("/v1/matches", body) for _ in range(math.ceil(count))]
            yield made
            for created in made:
                with _putting_up_with(404):  # the answer to the first try was lost
                    caller.delete(f"/v1/matches/{created['match']['id']}")
