"""A client of one Redis, of a Sentinel group or of a Cluster."""

import threading
import time
import weakref
from contextlib import suppress
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.cluster import ClusterNode
from redis.exceptions import OutOfMemoryError, RedisClusterException
from redis.retry import Retry
from redis.sentinel import SentinelConnectionPool

from deathdeck_service.redis_urls import parse_redis_url

REDIS_ERRORS = (redis.RedisError, RedisClusterException)
"""All that a Redis which is down, frozen, full, loading or failing over can raise."""

TIMEOUT_SECONDS = 1.5
_CONNECTIONS = 32
_ASK_SENTINEL_SECONDS = 0.5


def is_full(error: Exception) -> bool:
    return isinstance(error, OutOfMemoryError) or "OOM command not allowed" in str(error)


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
    return redis.Redis.from_pool(redis.BlockingConnectionPool(**options, **pool))  # type: ignore[no-untyped-call]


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
