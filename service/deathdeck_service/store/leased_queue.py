"""A queue of work that must happen, even if the process that took it dies.

An entry is a member of a sorted set, scored by when it is due. Claiming it only puts it off for the
length of a lease, so work that is never finished is claimed again. Work that raises is retried
with back-off, and then set aside until an operator runs it again.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from deathdeck_service.clock import now_ms
from deathdeck_service.logs import logger
from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.errors import is_outage, log_errors
from deathdeck_service.store.keyspace import BUCKETS
from deathdeck_service.store.loops import start_loop
from deathdeck_service.store.scripts import Script
from deathdeck_service.store.transaction import Transaction, write_one

_CLAIM, _FINISH, _FAIL = (Script(f"queue_{step}") for step in ("claim", "finish", "fail"))
_BATCH = 50
_QUIET_MS = 60_000


class Lease(NamedTuple):
    partition: str
    entry: str
    until: int
    """The entry's score. If that has changed, the entry is no longer this holder's to finish."""


class Failure(NamedTuple):
    partition: str
    entry: str
    reason: str
    at: int


class Stats(NamedTuple):
    total: int = 0
    due: int = 0
    age_ms: int = 0
    """Since the oldest entry fell due, however often it has been claimed."""
    failed: int = 0


Work = Callable[[Lease], int | None]
"""Returns when to do it again, or `None` if it is done."""


@dataclass
class LeasedQueue:
    connection: RedisConnection
    name: str
    key: Callable[[str], str]
    """Gives the key of a partition, which is a bucket unless the queue has a `directory`."""
    lease_ms: int = 2000
    back_off_seconds: Sequence[float] = (1, 2, 4, 8, 15, 30, 60, 120)
    directory: str | None = None
    """The key that lists the partitions, scored by when each was last known to be in use."""
    failures_kept: tuple[int, int] | None = None
    """How many in a partition, and for how many seconds. By default all, for good."""
    label: str | None = None
    """Its label in the metrics, if that is not its name."""
    subject: str = "match_id"
    """What the first id in an entry is called in the logs."""

    def _keys(self, partition: str) -> tuple[str, str, str, str]:
        """The entries, when claimed ones fell due, their attempts, and the failures."""
        key = self.key(partition)
        return key, f"{key}:late", f"{key}:attempts", f"{key}:failed"

    # Adding and removing, as part of the caller's own transaction

    def register(self, partition: str) -> None:
        """Lists a partition in the directory. Call this before `add`: it is in another slot."""
        write_one(self.connection, "ZADD", str(self.directory), now_ms(), partition, allow_oom=True)

    def add(self, transaction: Transaction, partition: str, entry: str, due_at: int) -> Lease:
        key = self.key(partition)
        transaction.write("ZADD", key, due_at, entry)
        transaction.write("ZREM", f"{key}:late", entry)
        return Lease(partition, entry, due_at)

    def remove(self, transaction: Transaction, partition: str, entry: str) -> None:
        for key in self._keys(partition)[:2]:
            transaction.write("ZREM", key, entry)

    def postpone(self, partition: str, entry: str, until: int) -> None:
        """Makes an entry due, and overdue, only from `until`. Does nothing if it has gone."""
        pipeline = self.connection.pipeline()
        for key in self._keys(partition)[:2]:
            pipeline.zadd(key, {entry: until}, xx=True)
        pipeline.execute()

    def clear_overdue(self, lease: Lease) -> None:
        """Stops an entry from counting as overdue, for work that now waits in another queue."""
        late = self._keys(lease.partition)[1]
        self.connection.client.zadd(late, {lease.entry: lease.until}, xx=True)

    # Working

    def start(self, work: Work, pause: float) -> None:
        error_message = f"could not read the queue of {self.name}"
        start_loop(self.connection, lambda buckets: self.drain(work, buckets), pause, error_message)

    def drain(self, work: Work, buckets: str = BUCKETS) -> None:
        more = True
        while more:
            more = False
            for partition in self.due(buckets):
                with log_errors(f"could not claim from the queue of {self.name}"):
                    leases = self.claim(partition, _BATCH)
                    more |= len(leases) == _BATCH
                    for lease in leases:
                        if now_ms() < lease.until:  # or another worker may have it by now
                            self.run(work, lease)

    def run(self, work: Work, lease: Lease) -> None:
        """Does an entry's work, and finishes or fails it. Raises nothing."""
        about = {self.subject: keyspace.id_in(lease.entry)}
        with log_errors(f"work from the queue of {self.name} failed", **about):
            with self.counting_failures(lease.partition, lease.entry):
                again_at = work(lease)
            if again_at != lease.until:
                self.finish(lease, again_at)

    @contextmanager
    def counting_failures(self, partition: str, entry: str) -> Iterator[None]:
        """Counts an error as a failed attempt, unless it is an outage of Redis."""
        try:
            yield
        except Exception as error:
            if not is_outage(error):
                self.fail(partition, entry, type(error).__name__)
            raise

    def due(self, buckets: str = BUCKETS) -> list[str]:
        """The partitions that have work now."""
        pipeline, partitions, now = self.connection.pipeline(), self._partitions(buckets), now_ms()
        for partition in partitions:
            pipeline.zcount(self.key(partition), "-inf", now)
        counts = pipeline.execute(raise_on_error=False)  # in a Cluster, some may be up
        if counts and all(isinstance(count, Exception) for count in counts):
            raise counts[0]
        return [p for p, n in zip(partitions, counts, strict=True) if isinstance(n, int) and n]

    def claim(self, partition: str, most: int) -> list[Lease]:
        """Leases due entries, once the replicas have both the claim and the entries."""
        now = now_ms()
        until = now + self.lease_ms
        entries = self.connection.write(_CLAIM, self._keys(partition)[:3], now, until, most)
        return [Lease(partition, entry.decode(errors="replace"), until) for entry in entries]

    def finish(self, lease: Lease, again_at: int | None = None) -> None:
        keys = self._keys(lease.partition)[:3]
        self.connection.run(_FINISH, keys, lease.entry, lease.until, again_at or "")

    def fail(
        self, partition: str, entry: str, reason: str, *, not_before: int = 0, retry: bool = True
    ) -> bool:
        """Counts a failed attempt. True if the entry will be retried, False if it is set aside."""
        now, jitter = now_ms(), random.uniform(1000, 1200)
        times = [max(not_before, now + round(s * jitter)) for s in self.back_off_seconds if retry]
        arguments = entry, reason, now, *(self.failures_kept or (0, 0)), *times
        retried = self.connection.run(_FAIL, self._keys(partition), *arguments)
        if not retried and retry:
            fields = {"queue": self.name, "reason": reason, self.subject: keyspace.id_in(entry)}
            logger.error("work keeps failing, and was set aside", extra={"fields": fields})
        return bool(retried)

    def _partitions(self, buckets: str) -> list[str]:
        if self.directory is None:
            return list(buckets)
        if BUCKETS[0] not in buckets:  # in a Cluster, one server's loop does for all
            return []
        listed = self.connection.client.zrange(self.directory, 0, -1, withscores=True)
        for partition, used_at in listed:
            if used_at < now_ms() - _QUIET_MS:
                with log_errors(f"could not tidy the queue of {self.name}"):
                    self._retire_if_empty(self.directory, partition.decode(), int(used_at))
        return [partition.decode() for partition, _ in listed]

    def _retire_if_empty(self, directory: str, partition: str, used_at: int) -> None:
        if self.connection.client.exists(*self._keys(partition)[::3]):
            self.register(partition)
        else:
            transaction = Transaction(self.connection, allow_oom=True)
            transaction.expect(b"%d" % used_at, "ZSCORE", directory, partition)
            transaction.write("ZREM", directory, partition)
            transaction.commit()

    # For operators

    def stats(self, late_by_ms: int = 0) -> Stats:
        pipeline, now = self.connection.pipeline(), now_ms()
        for partition in self._partitions(BUCKETS):
            entries, late, _, failed = self._keys(partition)
            pipeline.zcard(entries).zcard(failed)
            for key in (entries, late):
                pipeline.zcount(key, "-inf", now - late_by_ms).zrange(key, 0, 0, withscores=True)
        replies = pipeline.execute()
        oldest = min(
            (at for first in replies[3::6] + replies[5::6] for _, at in first), default=now
        )
        due = sum(map(max, replies[2::6], replies[4::6]))
        return Stats(sum(replies[::6]), due, max(0, now - int(oldest)), sum(replies[1::6]))

    def failures(self) -> Iterator[Failure]:
        for partition in self._partitions(BUCKETS):
            for member, at in self.connection.client.zscan_iter(self._keys(partition)[3]):
                reason, _, entry = member.decode(errors="replace").partition("\n")
                yield Failure(partition, entry, reason, int(at))

    def resolve(self, failure: Failure, *, retry: bool) -> None:
        partition, entry, reason, _ = failure
        transaction = Transaction(self.connection, allow_oom=True)
        if retry:
            self.add(transaction, partition, entry, now_ms())
        transaction.write("ZREM", self._keys(partition)[3], f"{reason}\n{entry}")
        transaction.commit()
