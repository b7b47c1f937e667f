"""Whether a Redis can serve Deathdeck and, if it cannot, why."""

from contextlib import suppress
from typing import Any

import orjson
import redis

from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.errors import REDIS_ERRORS, SETUP_ERRORS, Unconfirmed, Unfit
from deathdeck_service.store.scripts import COMMANDS, Script

_MIN_VERSION = 7
_CHECK_RIGHTS = Script("check_rights")


def check(connection: RedisConnection, *key_prefixes: str) -> None:
    """Raises if a server is set up wrongly, or if none can serve. A full one can still be read."""
    failures = []
    servers = connection.servers().values()
    for buckets in servers:
        key = keyspace.due(buckets[0])
        try:
            _check_kind(connection.server_of(key), cluster=connection.cluster)
            _check_rights(connection.server_of(key), key_prefixes)
            _check_writes(connection, key)
        except SETUP_ERRORS:
            raise
        except REDIS_ERRORS as error:
            failures.append(error)
    if len(failures) == len(servers):
        raise failures[0]


def check_room(connection: RedisConnection) -> None:
    """Raises unless every server would take a write."""
    for buckets in connection.servers().values():
        key = keyspace.due(buckets[0])
        connection.server_of(key).eval("#!lua\nreturn 1", 0)
        _check_writes(connection, key)


def _check_kind(server: Any, *, cluster: bool) -> None:
    about = {}
    with suppress(redis.ResponseError):  # the check of rights says so if INFO is forbidden
        about = server.info("server")
    version = str(about.get("redis_version", _MIN_VERSION))
    if int(version.partition(".")[0]) < _MIN_VERSION:
        raise Unfit(f"Redis {version} is too old: Deathdeck needs {_MIN_VERSION}.0 or later.")
    mode = about.get("redis_mode") or about.get("server_mode")
    if mode == "cluster" and not cluster:
        raise Unfit("Redis is a Cluster, so its URL must start with redis+cluster://.")
    if mode == "sentinel":
        raise Unfit("Redis is a Sentinel, so its URL must start with redis+sentinel://.")


def _check_rights(server: Any, key_prefixes: tuple[str, ...]) -> None:
    commands = [["EVALSHA", "", "0"], *([name, *["dd:"] * n] for name, n in COMMANDS.items())]
    patterns = [["INCRBY", prefix, "0"] for prefix in key_prefixes]
    server.eval(_CHECK_RIGHTS.source, 0, orjson.dumps(commands + patterns))


def _check_writes(connection: RedisConnection, key: str) -> None:
    if connection.waits_for_replicas:
        status = connection.primary(key).refresh()
        if status.data_loss:
            raise Unfit(status.data_loss)
        if status.waiting:
            raise Unconfirmed
