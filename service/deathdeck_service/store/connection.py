"""A client of one Redis, of a Sentinel group or of a Cluster."""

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

TIMEOUT_SECONDS = 1.5
_CONNECTIONS = 32
_ASK_SENTINEL_SECONDS = 0.5


class _SentinelPool(SentinelConnectionPool, redis.BlockingConnectionPool):
    """Makes a burst of requests wait for a connection. redis-py's own pool refuses them."""


def connect(url: str) -> Any:
    """A client of a Cluster may send a command twice, so every write must be safe to repeat."""
    layout, given, hosts, group = parse_redis_url(url)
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
        return _sentinel(hosts, group, options, pool)
    options["connection_class"] = _leaving_replicas(
        options.get("connection_class", redis.Connection)
    )
    return redis.Redis.from_pool(redis.BlockingConnectionPool(**options, **pool))  # type: ignore[no-untyped-call]


def _leaving_replicas(kind: Any) -> Any:
    """After a failover behind one address, open connections still lead to the demoted server.

    Once any of them is refused a write, all that are as old connect again before their next use.
    """

    class Connection(kind):  # type: ignore[misc]
        failovers = 0
        _opened_after = 0

        @property
        def outdated(self) -> bool:
            return self._opened_after != Connection.failovers

        def connect(self) -> None:
            if self.outdated:
                self.disconnect()
                self._opened_after = Connection.failovers
            super().connect()

        def read_response(self, *arguments: Any, **options: Any) -> Any:
            try:
                return super().read_response(*arguments, **options)
            except redis.ReadOnlyError:
                Connection.failovers += not self.outdated
                raise

    return Connection


def _cluster(hosts: list[tuple[str, int]], options: dict[str, Any]) -> Any:
    options["retry"] = Retry(NoBackoff(), 1)  # once more, with the slots read afresh
    return redis.RedisCluster(
        startup_nodes=[ClusterNode(host, port) for host, port in hosts],  # type: ignore[no-untyped-call]
        # The names in the URL outlive the addresses that the nodes announce.
        dynamic_startup_nodes=False,
        require_full_coverage=False,
        connection_pool_class=redis.BlockingConnectionPool,
        **options,
    )


def _sentinel(
    hosts: list[tuple[str, int]], group: str, options: dict[str, Any], pool: dict[str, Any]
) -> Any:
    login = {name: options.pop(f"sentinel_{name}", None) for name in ("username", "password")}
    sentinels = redis.Sentinel(hosts, sentinel_kwargs=options | login | {"db": 0}, **options)
    client = sentinels.master_for(group, connection_pool_class=_SentinelPool, **pool)
    watched = weakref.ref(client.connection_pool)
    threading.Thread(target=_follow_the_primary, args=(watched,), daemon=True).start()
    return client


def _follow_the_primary(watched: weakref.ref[Any]) -> None:
    """redis-py asks Sentinel only when it connects.

    A primary that was replaced while it was alive takes writes for about ten seconds more, and then
    discards them. Asking makes the pool drop its connections to it.
    """
    while pool := watched():
        with suppress(*REDIS_ERRORS):
            pool.get_master_address()
        del pool
        time.sleep(_ASK_SENTINEL_SECONDS)
