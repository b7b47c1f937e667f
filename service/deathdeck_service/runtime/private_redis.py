"""The Redis of `deathdeck serve`: on a Unix socket, with its files in the data folder."""

import fcntl
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO
from urllib.parse import quote

from deathdeck_service.problems import CommandError
from deathdeck_service.runtime.supervisor import Part, Supervisor, disk_is_full
from deathdeck_service.store.append_only import rewrite_now
from deathdeck_service.store.clients import connect
from deathdeck_service.store.errors import REDIS_ERRORS

_LOCK = "deathdeck.lock"
"""Locked while the folder is in use, and then holds the URL of its Redis."""
_LOCK_WAIT_SECONDS = 2
_SHORT_PATH = 60
"""A socket's whole path is limited to about 100 bytes, so it cannot live in the data folder."""


def is_up(url: str) -> bool:
    try:
        with connect(url) as client:
            return bool(client.ping())
    except REDIS_ERRORS:
        return False


def running_url(folder: Path) -> str | None:
    """The URL of the Redis that is serving this folder now, if one is."""
    try:
        url = (folder / _LOCK).read_text().strip()
    except OSError:
        return None
    return url if url and is_up(url) else None


def _find_program() -> str:
    for name in ("redis-server", "valkey-server"):
        if program := shutil.which(name):
            output = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
            if (version := re.search(r"v=(\d+)", output)) and int(version[1]) >= 7:
                return str(Path(program).absolute())
    raise CommandError(
        "Install Redis 7 or later, or Valkey (apt install redis-server, or brew install redis), "
        "or name a running one with --redis-url."
    )


def _lock(folder: Path) -> IO[str]:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = (folder / _LOCK).open("a+")
    except OSError as error:
        reason = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise CommandError(f"Cannot keep data in {folder} ({reason}); use --data-dir.") from None
    until = time.monotonic() + _LOCK_WAIT_SECONDS  # the last server may still be stopping
    while True:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return lock
        except BlockingIOError:
            if time.monotonic() > until:
                lock.close()
                raise CommandError(
                    f"Another Deathdeck is using {folder}; stop it, or use another --data-dir."
                ) from None
            time.sleep(0.1)


@contextmanager
def private_redis(folder: Path) -> Iterator[tuple[Supervisor, str]]:
    """A supervisor whose first stage is a Redis that answers, and that Redis's URL."""
    program = _find_program()
    with ExitStack() as stack:
        lock = stack.enter_context(_lock(folder))
        if disk_is_full(folder):
            raise CommandError(f"The disk that holds {folder} is full.")
        parent = None if len(tempfile.gettempdir().encode()) < _SHORT_PATH else "/tmp"
        sockets = stack.enter_context(tempfile.TemporaryDirectory(prefix="deathdeck-", dir=parent))
        socket = f"{sockets}/redis.sock"
        url = f"unix://{quote(socket)}"
        lock.truncate(0)
        print(url, file=lock, flush=True)
        command = [
            *(program, "--port", "0", "--unixsocket", socket, "--unixsocketperm", "700"),
            *("--appendonly", "yes", "--appendfsync", "always", "--save", ""),
            *("--maxmemory-policy", "noeviction", "--logfile", "redis.log"),
        ]
        # Redis shares the lock, so that the folder stays taken even if it outlives us.
        redis = Part("redis", command, keep_fds=(lock.fileno(),), folder=folder)
        supervisor = stack.enter_context(Supervisor())
        supervisor.start(redis)
        while not is_up(url) and not supervisor.stopping:
            if not redis.running:
                raise CommandError(f"Redis could not start; see {folder / 'redis.log'}.")
            time.sleep(0.02)
        with suppress(*REDIS_ERRORS), connect(url) as client:
            rewrite_now(client)
        yield supervisor, url
