"""One process's line to a Redis, opened on first use."""

import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

import redis
from redis.commands.core import Script
from redis.exceptions import NoScriptError, SlotNotCoveredError

from deathdeck_service.redis_urls import parse_redis_url
from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import TIMEOUT_SECONDS, connect
from deathdeck_service.store.errors import NEEDS_CLUSTER_URL, REDIS_ERRORS, Unfit

_REST_SECONDS = 2.0
_SILENT_SECONDS = 10.0
_OLDEST = 7


class Link:
    def __init__(self, url: str) -> None:
        self.url = url
        self.cluster = parse_redis_url(url).layout == "cluster"
        self._client: Any = None
        self._scripts: dict[str, Script] = {}
        self._resting_until = 0.0
        self._silent_until: dict[str, float] = {}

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
        script = self._scripts[lua]
        try:  # calling the script itself would run two imports for each move
            return self.client.evalsha(script.sha, len(keys), *keys, *arguments)
        except NoScriptError:
            return script(keys, arguments)

    def failed(self) -> None:
        self._resting_until = time.monotonic() + _REST_SECONDS

    @property
    def resting(self) -> bool:
        """True just after `failed`, so that calls which can be done without don't wait too."""
        return time.monotonic() < self._resting_until

    def servers(self) -> dict[str, str]:
        """The buckets of each primary, by its name. Outside a Cluster there is one."""
        if not self.cluster:
            return {"": keyspace.BUCKETS}
        found: dict[str, str] = {}
        for bucket in keyspace.BUCKETS:
            try:
                name = self.client.get_node_from_key(keyspace.due(bucket)).name
            except SlotNotCoveredError:
                name = ""
            found[name] = found.get(name, "") + bucket
        return found

    def server_of(self, bucket: str) -> Any:
        """A client of the one server that holds the bucket."""
        if not self.cluster:
            return self.client
        return self.client.get_redis_connection(self.client.get_node_from_key(keyspace.due(bucket)))

    def dispensable(self) -> AbstractContextManager[None]:
        """For a call that a request can do without while another part of a Cluster is down."""
        return suppress(*REDIS_ERRORS if self.cluster else ())

    @contextmanager
    def unless_silent(self, bucket: str) -> Iterator[None]:
        """Fails at once while the bucket's part of a Cluster has lately let a call time out."""
        if not self.cluster:
            yield
            return
        name = self.client.get_node_from_key(keyspace.due(bucket)).name
        if time.monotonic() < self._silent_until.get(name, 0):
            raise redis.ConnectionError(f"{name} has gone silent.")
        started = time.monotonic()
        try:
            yield
        except REDIS_ERRORS:
            if time.monotonic() - started >= TIMEOUT_SECONDS:
                self._silent_until[name] = time.monotonic() + _SILENT_SECONDS
            raise

    def heard_from(self, bucket: str) -> None:
        if self._silent_until:
            self._silent_until.pop(self.client.get_node_from_key(keyspace.due(bucket)).name, None)

    def check(self) -> None:
        """Raises unless some server could hold matches. A full one can still be read."""
        *others, last = self.servers().values()
        for buckets in others:
            with suppress(*REDIS_ERRORS):
                return self._check(self.server_of(buckets[0]))
        return self._check(self.server_of(last[0]))

    def _check(self, server: Any) -> None:
        about = {}
        with suppress(redis.ResponseError):  # INFO can be forbidden
            about = server.info("server")
        version = str(about.get("redis_version", _OLDEST))
        if int(version.partition(".")[0]) < _OLDEST:
            raise Unfit(f"Redis {version} is too old: Deathdeck needs {_OLDEST}.0 or later.")
        mode = about.get("redis_mode") or about.get("server_mode")
        if mode == "cluster" and not self.cluster:
            raise Unfit(NEEDS_CLUSTER_URL)
        if mode == "sentinel":
            raise Unfit("Redis is a Sentinel, so its URL must start with redis+sentinel://.")
        server.eval("#!lua flags=allow-oom\nreturn 1", 0)  # it is refused where a write would be

    def check_room(self) -> None:
        """Raises unless every server would take a write."""
        for buckets in self.servers().values():
            self.server_of(buckets[0]).eval("#!lua\nreturn 1", 0)
