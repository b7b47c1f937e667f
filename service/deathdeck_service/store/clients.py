"""A client of one Redis, of a Sentinel group or of a Cluster."""

import re
import threading
import time
import weakref
from contextlib import suppress
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.cluster import ClusterNode
from redis.retry import Retry
from redis.sentinel import SentinelConnectionPool

from deathdeck_service.redis_urls import parse_redis_url
from deathdeck_service.store.errors import REDIS_ERRORS
from deathdeck_service.store.pool import FairPool

TIMEOUT_SECONDS = 1.5
_CONNECTIONS = 32
_ASK_SENTINEL_SECONDS = 0.5


class _SentinelPool(SentinelConnectionPool, FairPool):
    """Makes a burst of requests wait for a connection. redis-py's own pool refuses them."""


class Address:
    """The server that an address leads to, which a failover changes.

    Open connections still lead to the old one, so all that are older connect again before use.
    """

    def __init__(self) -> None:
        self.generation, self._server = 0, ""

    def set_server(self, server: str) -> None:
        if server != self._server:
            self.generation, self._server = self.generation + 1, server


def connect(url: str, address: Address | None = None) -> Any:
    """Makes a client. A Cluster's may send a command twice, so writes must be safe to repeat."""
    layout, given, hosts, group, _ = parse_redis_url(url)
    options = {
        "socket_timeout": TIMEOUT_SECONDS,
        "socket_connect_timeout": TIMEOUT_SECONDS,
        "protocol": 2,
        "retry": Retry(NoBackoff(), 0),
        **given,
    }
    size = options.pop("max_connections", _CONNECTIONS)
    pool = {"max_connections": size, "timeout": options["socket_timeout"]}
    if layout == "cluster":
        return _cluster(hosts, options | pool)
    if layout == "sentinel":
        client = _sentinel(hosts, group, options, pool)
    else:
        client = redis.Redis.from_pool(FairPool(**options, **pool))
    kind = client.connection_pool.connection_class
    client.connection_pool.connection_class = _reconnecting(address or Address(), kind)
    return client


def _reconnecting(address: Address, kind: Any) -> Any:
    class Connection(kind):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(**options)
            self._generation = address.generation
            self.register_connect_callback(self._identify)

        def _identify(self, _: object) -> None:
            about = b""
            with suppress(redis.ResponseError):
                self.send_command("INFO", "replication")
                about = self.read_response()
            found = re.findall(r"(?m)^(?:role|master_replid):(\w+)", about.decode())
            address.set_server(" ".join(found))
            self._generation = address.generation

        @property
        def outdated(self) -> bool:
            return self._generation != address.generation

        def connect(self) -> None:
            if self.outdated:
                self.disconnect()
            super().connect()

        def read_response(self, *arguments: Any, **options: Any) -> Any:
            try:
                return super().read_response(*arguments, **options)
            except redis.ReadOnlyError:
                if not self.outdated:
                    address.set_server("a replica")
                raise

    return Connection


def _cluster(hosts: list[tuple[str, int]], options: dict[str, Any]) -> Any:
    options["retry"] = Retry(NoBackoff(), 1)  # once more, with the slots read again
    return redis.RedisCluster(
        startup_nodes=[ClusterNode(host, port) for host, port in hosts],  # type: ignore[no-untyped-call]
        # The names in the URL outlive the addresses that the nodes announce.
        dynamic_startup_nodes=False,
        require_full_coverage=False,
        connection_pool_class=FairPool,
        **options,
    )


def _sentinel(
    hosts: list[tuple[str, int]], group: str, options: dict[str, Any], pool: dict[str, Any]
) -> Any:
    login = {name: options.pop(f"sentinel_{name}", None) for name in ("username", "password")}
    sentinels = redis.Sentinel(hosts, sentinel_kwargs=options | login | {"db": 0}, **options)
    client = sentinels.master_for(group, connection_pool_class=_SentinelPool, **pool)
    watched = weakref.ref(client.connection_pool)
    threading.Thread(target=_watch_primary, args=(watched,), daemon=True).start()
    return client


def _watch_primary(watched: weakref.ref[Any]) -> None:
    """Keeps asking Sentinel for the primary. redis-py asks only when it connects.

    A primary that was replaced while it was alive takes writes for about ten seconds more, and then
    discards them. Asking makes the pool drop its connections to it.
    """
    while pool := watched():
        with suppress(*REDIS_ERRORS):
            pool.get_master_address()
        del pool
        time.sleep(_ASK_SENTINEL_SECONDS)
