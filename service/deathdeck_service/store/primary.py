"""One Redis primary: whether it keeps what it is given, and which replicas must confirm a write.

A write is confirmed by every replica that is in sync, so that any of them may be promoted. One that
falls behind leaves that set, but the last one cannot leave it while it could still be promoted.
"""

import re
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

import redis
from redis.exceptions import NoScriptError

from deathdeck_service.logs import should_log, warn
from deathdeck_service.store import keyspace
from deathdeck_service.store.clients import Address
from deathdeck_service.store.errors import Unconfirmed
from deathdeck_service.store.failover import Failover
from deathdeck_service.store.scripts import Script

REFRESH_SECONDS = 0.5
_RECORD_MS = 24 * 3600 * 1000
"""How long a primary is known to have had a replica."""
_NOTE_REPLICAS = Script("note_replicas")
_OPT_OUT = "For a throwaway server, pass --allow-data-loss."


class Status(NamedTuple):
    replicas: int = 0
    """How many must confirm a write."""
    waiting: bool = False
    """Whether no write can be confirmed just now."""
    replica_lost: bool = False
    """Whether it has had a replica, and now has none that answers."""
    data_loss: str | None = None
    """Why it would lose data even without a failover."""
    replication_id: str = ""


def _data_loss(info: dict[str, Any], *, replicated: bool) -> str | None:
    policy = info.get("maxmemory_policy", "noeviction")
    if policy != "noeviction":
        return f"Redis would evict matches ({policy}). Set maxmemory-policy noeviction. {_OPT_OUT}"
    if not replicated and not info.get("aof_enabled"):
        advice = "Set appendonly yes, or add a replica."
        return f"Redis would lose matches in a restart. {advice} {_OPT_OUT}"
    return None


class Primary:
    def __init__(
        self, failover: Failover, address: Address, sibling_key: str, timeout: float | None
    ) -> None:
        """`timeout` replaces the time that `failover` gives for a replica that has dropped off."""
        self.record = keyspace.replicated(sibling_key)
        self.server, self._failover = failover.server, failover
        self._address, self._timeout = address, timeout
        self._wait_ms = max(1, int(self.server.get_connection_kwargs()["socket_timeout"] * 667))
        self._status, self._generation, self._read_at = Status(), -1, 0.0
        self._in_sync, self._verify_until = 0, 0.0

    def status(self) -> Status:
        # A new replica must be noticed soon. A refresh that waits for one can take seconds.
        fresh_seconds = 4 if self._status.replicas or self._status.waiting else 1
        stale = time.monotonic() - self._read_at > fresh_seconds
        return self.refresh() if stale or self._replaced else self._status

    @property
    def _replaced(self) -> bool:
        return self._generation != self._address.generation

    def refresh(self) -> Status:
        info = self.server.info()
        replication_id = str(info.get("master_replid"))
        self._address.set_server(
            " ".join(str(info[n]) for n in ("role", "master_replid") if n in info)
        )
        generation = self._address.generation
        if self._replaced:
            self._in_sync = 0
        if info.get("role") == "slave":
            raise redis.ReadOnlyError
        replicas = [about for name, about in info.items() if re.fullmatch(r"slave\d+", name)]
        online = sum(about["state"] == "online" for about in replicas)
        status = self._probe(replication_id, online) if online else self._without_replicas(info)
        replicated = bool(online) or status.replica_lost
        self._status = status._replace(
            data_loss=_data_loss(info, replicated=replicated), replication_id=replication_id
        )
        self._generation, self._read_at = generation, time.monotonic()
        if status.replica_lost and should_log("no replica", self.record, status.waiting):
            then = "writes wait for one" if status.waiting else "writes go on without one"
            warn(f"no Redis replica answers, and {then}")
        return self._status

    def _probe(self, replication_id: str, online: int) -> Status:
        wanted = max(online, self._in_sync)
        acked = self._send(_NOTE_REPLICAS, [self.record], (replication_id, _RECORD_MS), wanted)[1]
        # The replica that has gone may have been promoted, while another still follows this server.
        if 0 < acked < self._in_sync:
            self._verify_until = time.monotonic() + self._promotion_seconds()
        must_verify = not acked or time.monotonic() < self._verify_until
        if (must_verify and not self._failover.is_primary(replication_id)) or not acked:
            return Status(waiting=True, replica_lost=not acked)
        self._in_sync = acked
        return Status(acked)

    def _without_replicas(self, info: dict[str, Any]) -> Status:
        pipeline = self._failover.client.pipeline(transaction=False)
        record, life_ms = pipeline.get(self.record).pttl(self.record).execute()
        replication_id, self._in_sync = str(info.get("master_replid")), 0
        # A promoted replica keeps its old primary's id as its second one. A restart keeps none.
        promoted = str(info.get("master_replid2", "")).strip("0")
        if promoted and record not in (b"", replication_id.encode()):
            self._send(_NOTE_REPLICAS, [self.record], ("", _RECORD_MS), 0)
        elif record:
            replaced = not self._failover.is_primary(replication_id)
            recent = (_RECORD_MS - life_ms) / 1000 < self._promotion_seconds()
            return Status(waiting=replaced or recent, replica_lost=True)
        return Status(replica_lost=bool(promoted) or record is not None)

    def _promotion_seconds(self) -> float:
        if self._timeout is None:
            return self._failover.promotion_seconds()
        return self._timeout

    def write(self, script: Script, keys: Sequence[str], arguments: Sequence[object]) -> Any:
        """Returns the script's reply once the replicas have its writes."""
        status, generation = self._status, self._generation
        if status.waiting:
            raise Unconfirmed
        reply, acked = self._send(script, keys, arguments, status.replicas)
        # A refresh makes a later write, so the replicas that confirm that one have this one too.
        in_sync = acked >= status.replicas or 0 < self._status.replicas <= acked
        if not in_sync and not (acked and self.refresh().replicas):
            raise Unconfirmed
        if generation != self._address.generation:
            raise redis.ConnectionError("Another server has taken over.")
        return reply

    def confirm(self) -> None:
        """Returns once the replicas have all that this primary has now."""
        status = self.status()
        if status.replicas or status.waiting:
            self.write(_NOTE_REPLICAS, [self.record], (status.replication_id, _RECORD_MS))

    def _send(
        self, script: Script, keys: Sequence[str], arguments: Sequence[object], replicas: int
    ) -> tuple[Any, int]:
        # One pipeline is one connection, and WAIT counts only its own connection's writes.
        pipeline = self.server.pipeline(transaction=False)
        pipeline.evalsha(script.sha, len(keys), *keys, *arguments)
        try:
            reply, acked = pipeline.wait(replicas, self._wait_ms).execute()
        except NoScriptError:
            pipeline.eval(script.source, len(keys), *keys, *arguments)
            reply, acked = pipeline.wait(replicas, self._wait_ms).execute()
        return reply, acked
