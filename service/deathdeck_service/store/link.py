"""One process's line to a Redis, opened on first use."""

import time
from collections.abc import Sequence
from typing import Any

from redis.commands.core import Script

from deathdeck_service.store.connection import connect

_REST_SECONDS = 2.0


class Link:
    def __init__(self, url: str) -> None:
        self.url = url
        self._client: Any = None
        self._scripts: dict[str, Script] = {}
        self._resting_until = 0.0

    @property
    def client(self) -> Any:
        if self._client is None:
            self._client = connect(self.url)
        return self._client

    def pipeline(self) -> Any:
        return self.client.pipeline(transaction=False)

    def run(self, lua: str, keys: Sequence[str], *arguments: str | bytes | int) -> Any:
        if lua not in self._scripts:
            self._scripts[lua] = self.client.register_script(lua)
        return self._scripts[lua](keys, arguments)

    def failed(self) -> None:
        self._resting_until = time.monotonic() + _REST_SECONDS

    @property
    def resting(self) -> bool:
        """True just after `failed`, so that calls which can be done without don't wait too."""
        return time.monotonic() < self._resting_until
