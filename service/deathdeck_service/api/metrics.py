"""Prometheus metrics: this server's own, summed over its processes, and those kept in Redis."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from deathdeck.bots import LEVELS
from deathdeck_service.core import Core
from deathdeck_service.store import keyspace
from deathdeck_service.store.counters import THINK_BUCKETS
from deathdeck_service.store.errors import REDIS_ERRORS

_OVERDUE_SECONDS = 5


class Metrics:
    def __init__(self, core: Core) -> None:
        own = CollectorRegistry()
        self._requests = Counter(
            "deathdeck_requests", "Requests answered.", ["operation", "status"], registry=own
        )
        self._seconds = Histogram(
            "deathdeck_request_seconds",
            "Time to answer. Long polls are left out.",
            ["operation"],
            buckets=(0.002, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5),
            registry=own,
        )
        self.moves = Counter("deathdeck_moves", "Players' moves stored.", registry=own)
        self.streams = Gauge(
            "deathdeck_open_streams", "Open streams.", multiprocess_mode="livesum", registry=own
        )
        self._series = cache(self._find_series)
        self._registry = own
        if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
            self._registry = CollectorRegistry()
            MultiProcessCollector(self._registry)  # type: ignore[no-untyped-call]
        self._registry.register(_Shared(core))

    def _find_series(self, operation: str, status: int) -> tuple[Counter, Histogram]:
        return self._requests.labels(operation, status), self._seconds.labels(operation)

    def count_request(self, operation: str, status: int, seconds: float | None) -> None:
        requests, timings = self._series(operation, status)
        requests.inc()
        if seconds is not None:
            timings.observe(seconds)

    def render(self) -> bytes:
        return generate_latest(self._registry)


class _Shared(Collector):
    """The whole installation's figures. Every API server reports the same ones."""

    def __init__(self, core: Core) -> None:
        self._store, self._queues = core.store, core.queues

    def collect(self) -> Iterator[Metric]:
        depth = GaugeMetricFamily("deathdeck_queue_depth", "Work that is due.", labels=["queue"])
        age = GaugeMetricFamily(
            "deathdeck_queue_age_seconds", "How long the next has waited.", labels=["queue"]
        )
        found: list[Metric] = [depth, age]
        up, writable = True, False
        # Separately, since the queues can have a Redis of their own.
        for read in (self._of_queues, self._of_matches):
            try:
                found.extend(read(depth, age))
            except REDIS_ERRORS:
                up = False
        with suppress(*REDIS_ERRORS):
            if up:
                self._store.check_room()
            writable = up
        yield GaugeMetricFamily("deathdeck_redis_up", "Whether all of Redis answered.", up)
        yield GaugeMetricFamily("deathdeck_redis_writable", "Whether it takes writes.", writable)
        yield from found

    def _of_queues(self, depth: GaugeMetricFamily, age: GaugeMetricFamily) -> Iterator[Metric]:
        yield from self._workers()
        for name, waiting in self._store.jobs.depths().items():
            depth.add_metric([name.removeprefix("deathdeck-")], waiting)
            age.add_metric([name.removeprefix("deathdeck-")], self._store.jobs.age_seconds(name))

    def _of_matches(self, depth: GaugeMetricFamily, age: GaugeMetricFamily) -> Iterator[Metric]:
        yield GaugeMetricFamily(
            "deathdeck_overdue_turns",
            f"Bot turns and deadlines that fell due over {_OVERDUE_SECONDS} seconds ago.",
            self._store.turns.stats(_OVERDUE_SECONDS * 1000).due,
        )
        connection = self._store.connection
        keys = [keyspace.due(buckets[0]) for buckets in connection.servers().values()]
        waits = connection.waits_for_replicas
        yield GaugeMetricFamily(
            "deathdeck_redis_replica_lost",
            "Primaries that have had a replica, and now have none that answers.",
            sum(waits and connection.primary(key).status().replica_lost for key in keys),
        )
        failed = GaugeMetricFamily("deathdeck_queue_failed", "Work set aside.", labels=["queue"])
        by_label = defaultdict(list)
        for queue in self._queues:
            by_label[queue.label or queue.name].append(queue.stats())
        for label, stats in by_label.items():
            depth.add_metric([label], sum(each.due for each in stats))
            age.add_metric([label], max(each.age_ms for each in stats) / 1000)
            failed.add_metric([label], sum(each.failed for each in stats))
        pending = sum(each.total for each in by_label["webhooks"])
        yield GaugeMetricFamily(
            "deathdeck_pending_webhooks", "Webhooks not yet delivered.", pending
        )
        yield failed

    def _workers(self) -> Iterator[Metric]:
        tallies = self._store.counters.tallies()
        moves = CounterMetricFamily("deathdeck_bot_moves", "Bots' moves stored.", labels=["cause"])
        for cause in ("bot", "clock"):
            moves.add_metric([cause], tallies.get(f"moves:{cause}", 0))
        webhooks = CounterMetricFamily("deathdeck_webhooks", "Attempts.", labels=["outcome"])
        for outcome in ("delivered", "retried", "dropped"):
            webhooks.add_metric([outcome], tallies.get(f"webhooks:{outcome}", 0))
        thinking = HistogramMetricFamily(
            "deathdeck_thinking_seconds", "Time to choose among several moves.", labels=["level"]
        )
        for level in LEVELS:
            so_far, buckets = 0, []
            for bound in THINK_BUCKETS:
                so_far += tallies.get(f"think:{level}:{bound}", 0)
                buckets.append((bound, so_far))
            seconds = tallies.get(f"think:{level}:microseconds", 0) / 1e6
            thinking.add_metric([level], buckets, seconds)
        yield from (moves, webhooks, thinking)
        failures = tallies.get("bot_failures", 0)
        yield CounterMetricFamily("deathdeck_bot_failures", "Bots that raised or erred.", failures)
