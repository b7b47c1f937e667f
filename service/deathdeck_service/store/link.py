"""One process's line to a Redis, opened on first use."""

import hashlib
import time
from collections.abc import Sequence
from typing import Any

from redis.exceptions import NoScriptError

from deathdeck_service.store.connection import connect

_REST_SECONDS = 2.0


class Script:
    def __init__(self, source: str) -> None:
        self.source = source
        self.sha = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()


class Link:
    def __init__(self, url: str) -> None:
        self.url = url
        self._client: Any = None
        self._resting_until = 0.0

    @property
    def client(self) -> Any:
        if self._client is None:
            self._client = connect(self.url)
        return self._client

    def pipeline(self) -> Any:
        return self.client.pipeline(transaction=False)

    def run(self, script: Script, keys: Sequence[str], *arguments: object) -> Any:
        try:
            return self.client.evalsha(script.sha, len(keys), *keys, *arguments)
        except NoScriptError:
            return self.client.eval(script.source, len(keys), *keys, *arguments)

    def failed(self) -> None:
        self._resting_until = time.monotonic() + _REST_SECONDS

    @property
    def resting(self) -> bool:
        """True just after `failed`, so that calls which can be done without don't wait too."""
        return time.monotonic() < self._resting_until
