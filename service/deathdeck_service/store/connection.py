"""A client of one Redis, of a Sentinel group or of a Cluster."""

from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.exceptions import OutOfMemoryError, RedisClusterException
from redis.retry import Retry

from deathdeck_service.store.urls import parse_redis_url

REDIS_ERRORS = (redis.RedisError, RedisClusterException)
"""All that a Redis which is down, frozen, full, loading or failing over can raise."""

TIMEOUT_SECONDS = 1.5
_CONNECTIONS = 32


def is_full(error: Exception) -> bool:
    return isinstance(error, OutOfMemoryError) or "OOM command not allowed" in str(error)


def connect(url: str) -> Any:
    """A client that never sends a command twice by itself, Cluster's redirections aside."""
    layout, options, hosts, group = parse_redis_url(url)
    options = {
        "socket_timeout": TIMEOUT_SECONDS,
        "socket_connect_timeout": TIMEOUT_SECONDS,
        "protocol": 2,
        "retry": Retry(NoBackoff(), 0),
        **options,
    }
    if layout == "cluster":
        nodes = [redis.cluster.ClusterNode(host, port) for host, port in hosts]  # type: ignore[no-untyped-call]
        options["retry"] = Retry(NoBackoff(), 1)  # once more, with the slots read afresh
        return redis.RedisCluster(startup_nodes=nodes, require_full_coverage=False, **options)
    if layout == "sentinel":
        watcher = {key: options[key] for key in options if key not in ("db", "username")}
        watcher["password"] = options.pop("sentinel_password", None)
        watcher.pop("sentinel_password", None)
        return redis.Sentinel(hosts, sentinel_kwargs=watcher, **options).master_for(group)
    pool = redis.BlockingConnectionPool(_CONNECTIONS, TIMEOUT_SECONDS, **options)  # type: ignore[no-untyped-call]
    return redis.Redis(connection_pool=pool)
