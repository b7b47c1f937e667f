"""One process's connection to a Redis, a Sentinel group or a Cluster, opened on first use."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property, partial
from typing import Any

import redis
from redis.exceptions import MovedError, NoScriptError, SlotNotCoveredError

from deathdeck_service.redis_urls import parse_redis_url
from deathdeck_service.store import keyspace
from deathdeck_service.store.breaker import CircuitBreaker
from deathdeck_service.store.clients import TIMEOUT_SECONDS, Address, connect
from deathdeck_service.store.errors import REDIS_ERRORS, Unfit
from deathdeck_service.store.failover import FAILOVERS
from deathdeck_service.store.primary import Primary
from deathdeck_service.store.scripts import Script


class RedisConnection:
    def __init__(
        self, url: str, *, waits_for_replicas: bool = False, refuses_data_loss: bool = False
    ) -> None:
        self._url, self._parsed = url, parse_redis_url(url)
        self.cluster = self._parsed.layout == "cluster"
        self.waits_for_replicas, self.refuses_data_loss = waits_for_replicas, refuses_data_loss
        self.breaker = CircuitBreaker(2)
        """Guards the calls that a request can do without."""
        self._shard_breakers: dict[str, CircuitBreaker] = defaultdict(partial(CircuitBreaker, 10))
        self._address = Address()
        self._primaries: dict[str, Primary] = {}

    @cached_property
    def client(self) -> Any:
        return self.new_client()

    def new_client(self) -> Any:
        return connect(self._url, self._address)

    def pipeline(self) -> Any:
        return self.client.pipeline(transaction=False)

    def run(self, script: Script, keys: Sequence[str], *arguments: object) -> Any:
        """Runs a script that only reads, or whose writes may be lost."""
        try:
            return self.client.evalsha(script.sha, len(keys), *keys, *arguments)
        except NoScriptError:
            return self.client.eval(script.source, len(keys), *keys, *arguments)

    def write(self, script: Script, keys: Sequence[str], *arguments: object) -> Any:
        """Runs a script, and returns once its writes would survive a failover."""
        if not self.waits_for_replicas:
            return self.run(script, keys, *arguments)
        primary = self.primary(keys[0])
        status = primary.status()
        if status.data_loss and self.refuses_data_loss:
            raise Unfit(status.data_loss)
        if not status.replicas and not status.waiting:
            reply = self.run(script, keys, *arguments)
            primary.confirm()  # it does nothing, unless a replica has come meanwhile
            return reply
        try:
            return primary.write(script, keys, arguments)
        except MovedError:
            self.client.exists(keys[0])  # the Cluster's client follows the slot
            raise redis.ConnectionError("The slot has moved.") from None

    def has_replicas(self, key: str) -> bool:
        return self.waits_for_replicas and self.primary(key).status().replicas > 0

    def confirm(self, key: str) -> None:
        """Waits for the replicas of the key's primary, so that what was read is safe to show."""
        if self.waits_for_replicas:
            self.primary(key).confirm()

    # The servers

    def primary(self, key: str) -> Primary:
        name = self.client.get_node_from_key(key).name if self.cluster else ""
        if name not in self._primaries or self._primaries[name].server is not self.server_of(key):
            buckets = self.servers().get(name)
            self._primaries[name] = Primary(
                FAILOVERS[self._parsed.layout](self.client, self.server_of(key)),
                Address() if self.cluster else self._address,
                keyspace.due(buckets[0]) if buckets else key,
                self._parsed.replica_timeout,
            )
        return self._primaries[name]

    def monitor(self, buckets: str) -> None:
        """Keeps the status of these buckets' primary fresh, so that no request has to."""
        record = keyspace.replicated(keyspace.due(buckets[0]))
        if self.cluster:
            self.client.exists(record)  # only the Cluster's own client notices a new primary
        primary = self.primary(record)
        primary.record = record  # slots move
        primary.refresh()

    def server_of(self, key: str) -> Any:
        """A client of the one server that holds the key."""
        if not self.cluster:
            return self.client
        return self.client.get_redis_connection(self.client.get_node_from_key(key))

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

    # While a shard of a Cluster is down

    def ignore_shard_errors(self) -> AbstractContextManager[None]:
        """Suppresses Redis errors in a Cluster, where one shard can be down while others serve."""
        return suppress(*REDIS_ERRORS if self.cluster else ())

    def shard_breaker(self, bucket: str) -> CircuitBreaker:
        name = self.client.get_node_from_key(keyspace.due(bucket)).name if self.cluster else ""
        return self._shard_breakers[name]

    @contextmanager
    def failing_fast(self, bucket: str) -> Iterator[None]:
        """Fails at once if the bucket's shard of a Cluster has lately timed out."""
        breaker, started = self.shard_breaker(bucket), time.monotonic()
        breaker.check()
        try:
            yield
        except REDIS_ERRORS as error:
            timeout = self._parsed.options.get("socket_timeout", TIMEOUT_SECONDS)
            if self.cluster and time.monotonic() - started >= timeout:
                breaker.trip(error)
            raise
