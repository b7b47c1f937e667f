"""What Sentinel, a Cluster or a provider does in a failover, as far as a client can tell."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import redis

from deathdeck_service.store.errors import REDIS_ERRORS

_CLUSTER_DEFAULTS = {
    "cluster-node-timeout": 15_000,
    "cluster-replica-validity-factor": 10,
    "repl-ping-replica-period": 10,
}


def _promotion_window(down_after_seconds: float) -> float:
    """How long Sentinel may promote a replica that is cut off: ten periods, and a margin."""
    return 11 * down_after_seconds + 1


class Failover:
    """A provider's failover behind one address. Its rules are unknown, so Sentinel's stand in."""

    def __init__(self, client: Any, server: Any) -> None:
        """In a Cluster, `server` is a client of one primary. Elsewhere it is `client`."""
        self.client, self.server = client, server

    def promotion_seconds(self) -> float:
        """How long a replica that has dropped off could still be promoted."""
        return _promotion_window(30)

    def is_primary(self, replication_id: str) -> bool:
        """False if another server has taken over, or may be taking over."""
        # Open connections still lead to the old primary, so ask through a new one.
        pool = self.server.connection_pool
        connection = pool.get_connection()
        try:
            connection.disconnect()
            connection.send_command("INFO", "replication")
            return f"master_replid:{replication_id}".encode() in connection.read_response()
        finally:
            pool.release(connection)


class SentinelFailover(Failover):
    def _views(self) -> Iterator[dict[str, Any]]:
        pool = self.client.connection_pool
        for sentinel in list(pool.sentinel_manager.sentinels):
            with suppress(*REDIS_ERRORS):
                yield sentinel.sentinel_masters().get(pool.service_name)

    def promotion_seconds(self) -> float:
        times = [view["down-after-milliseconds"] for view in filter(None, self._views())]
        return _promotion_window(max(times, default=30_000) / 1000)

    def is_primary(self, replication_id: str) -> bool:
        """Asks every Sentinel, since at first only the one that leads a failover knows of it."""
        pool, views = self.client.connection_pool, list(filter(None, self._views()))
        named = {(view["ip"], view["port"]) for view in views}
        most_answer = 2 * len(views) >= len(pool.sentinel_manager.sentinels)
        failing_over = any("failover_in_progress" in view["flags"] for view in views)
        settled = most_answer and named == {pool.master_address} and not failing_over
        return settled and super().is_primary(replication_id)


class ClusterFailover(Failover):
    def promotion_seconds(self) -> float:
        settings = dict(_CLUSTER_DEFAULTS)
        with suppress(redis.ResponseError):  # providers block CONFIG
            settings |= self.server.config_get(*settings)
        timeout_ms, factor, ping_seconds = (int(settings[name]) for name in _CLUSTER_DEFAULTS)
        return (factor + 1) * timeout_ms / 1000 + ping_seconds + 1 if factor else math.inf

    def is_primary(self, replication_id: str) -> bool:
        """False in the smaller part of a split Cluster, whose primaries are being replaced."""
        primaries, reached = self.client.get_primaries(), 0
        for node in primaries:
            with suppress(*REDIS_ERRORS):
                reached += self.client.get_redis_connection(node).ping()
        return 2 * reached >= len(primaries)


FAILOVERS = {"": Failover, "sentinel": SentinelFailover, "cluster": ClusterFailover}
"""By the layout in the URL."""
