"""When the service could not take a move, so that turn clocks can give that time back.

Every API process writes a heartbeat, by Redis's clock. A gap between two of them is an outage,
whatever was down.
"""

from deathdeck_service.clock import now_ms
from deathdeck_service.models.log import UPTIME, UptimeRecord
from deathdeck_service.models.match import Outage
from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.scripts import Script
from deathdeck_service.store.transaction import Transaction

HEARTBEAT_SECONDS = 0.25
_MIN_OUTAGE_MS = 1000
_OUTAGES_KEPT = 20
_HEARTBEAT = Script("uptime_heartbeat")


class Uptime:
    def __init__(self, connection: RedisConnection) -> None:
        self._redis = connection
        self._known: dict[str, list[Outage]] = {}

    def start_recording(self, transaction: Transaction, bucket: str) -> None:
        """Starts keeping heartbeats in the bucket, until no turn is due in it."""
        transaction.write(
            "SET", keyspace.uptime(bucket), UPTIME.encode(UptimeRecord(now_ms())), "NX"
        )

    def heartbeat(self, buckets: str) -> None:
        limits = HEARTBEAT_SECONDS * 500, _MIN_OUTAGE_MS, _OUTAGES_KEPT
        for group in buckets if self._redis.cluster else [buckets]:
            keys = [*map(keyspace.uptime, group), *map(keyspace.due, group)]
            records = self._redis.write(_HEARTBEAT, keys, *limits)
            for bucket, stored in zip(group, records, strict=True):
                self._known[bucket] = UPTIME.decode(stored).outages if stored else []

    def known_outages(self, bucket: str) -> list[Outage]:
        """The bucket's outages, as of this process's last heartbeat."""
        return self._known.get(bucket, [])

    def read(self, bucket: str) -> tuple[list[Outage], int]:
        """The outages that are over, and the milliseconds since the last heartbeat."""
        key = keyspace.uptime(bucket)
        pipeline = self._redis.server_of(key).pipeline(False)
        stored, (seconds, micros) = pipeline.get(key).time().execute()
        uptime = UPTIME.decode_if_any(stored)
        now = seconds * 1000 + micros // 1000
        return (uptime.outages, now - uptime.heartbeat) if uptime else ([], 0)
