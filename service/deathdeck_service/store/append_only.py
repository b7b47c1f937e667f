"""Rewrites Redis's append-only file, which keeps erased names and deleted matches until then."""

import os
import time
from contextlib import suppress
from typing import Any

import redis

from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.transaction import Transaction

PAUSE_SECONDS = 30
"""The minimum time between rewrites. It is longer where one takes over a tenth of that."""
_MARK_SECONDS = 7 * 24 * 3600


def request_rewrite(transaction: Transaction, bucket: str) -> None:
    transaction.write("SET", keyspace.erased(bucket), os.urandom(4).hex(), "EX", _MARK_SECONDS)


def rewrite_if_requested(connection: RedisConnection, buckets: str) -> None:
    pipeline, keys = connection.pipeline(), list(map(keyspace.erased, buckets))
    for key in keys:
        pipeline.get(key)
    marks = {key: mark for key, mark in zip(keys, pipeline.execute(), strict=True) if mark}
    if not marks:
        return
    server = connection.server_of(keys[0])
    about = server.info("persistence")
    claim, key = Transaction(connection, allow_oom=True), keyspace.rewritten(buckets[0])
    claim.expect(None, "GET", key)
    claim.write(
        "SET", key, 1, "EX", max(PAUSE_SECONDS, 10 * about.get("aof_last_rewrite_time_sec", 0))
    )
    if about.get("aof_rewrite_in_progress") or not claim.commit():
        return
    if about.get("aof_enabled"):
        with suppress(redis.ResponseError):  # providers forbid it, and rewrite in their own time
            server.bgrewriteaof()
    for key, mark in marks.items():
        done = Transaction(connection, allow_oom=True)
        done.expect(mark, "GET", key)
        done.write("UNLINK", key)
        done.commit()


def rewrite_now(server: Any) -> None:
    server.bgrewriteaof()
    while server.info("persistence")["aof_rewrite_in_progress"]:
        time.sleep(0.02)
