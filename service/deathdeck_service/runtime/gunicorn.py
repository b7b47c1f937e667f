"""Runs the API under gunicorn's gevent workers.

The application is imported only inside a worker, after gevent has patched the standard library.
"""

import dataclasses
import gc
import os
import resource
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from shutil import rmtree
from typing import Any

from gunicorn.app.base import BaseApplication  # type: ignore[import-untyped]
from gunicorn.glogging import Logger  # type: ignore[import-untyped]

from deathdeck_service import logs
from deathdeck_service.runtime.gunicorn_worker import SLOW_CLIENT_SECONDS, Worker
from deathdeck_service.runtime.supervisor import inherited_settings
from deathdeck_service.settings import Settings

_SPARE_CONNECTIONS = 2000
"""Connections beyond those of waiters, so that moves and health checks always find room."""
_SPARE_FILES = 200


class _Log(Logger):  # type: ignore[misc]
    def setup(self, cfg: Any) -> None:
        """Leaves our own logging in place."""
        self.error_log.propagate = True
        self.loglevel = self.error_log.getEffectiveLevel()

    def access(self, resp: Any, req: Any, environ: Any, request_time: Any) -> None:
        """Does nothing, since the API logs its own requests."""


class _Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: Settings, options: dict[str, object]) -> None:
        self.settings = settings
        self._options = options
        self.end_waiters: Callable[[], None] = lambda: None
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        gc.set_threshold(10_000)  # at the usual 700, the requests in flight alone set it off
        from deathdeck_service.api.app import create_app
        from deathdeck_service.store import Store

        app = create_app(self.settings, Store(self.settings))
        app.extensions["deathdeck"].start()
        self.end_waiters = app.extensions["deathdeck"].stop
        gc.freeze()  # what is loaded by now lives for good, so the collector need not visit it
        return app


def _room_for(connections: int) -> int:
    """Raises the limit on open files as far as it is needed and allowed."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = connections + _SPARE_FILES
    wanted = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    return min(connections, resource.getrlimit(resource.RLIMIT_NOFILE)[0] - _SPARE_FILES)


def gunicorn_options(listener_fd: int, processes: int, connections: int) -> dict[str, object]:
    return {
        "bind": f"fd://{listener_fd}",
        "workers": processes,
        "worker_class": Worker,
        "worker_connections": connections,
        "keepalive": SLOW_CLIENT_SECONDS,
        "graceful_timeout": 5,
        "logger_class": _Log,
        "control_socket_disable": True,
        # Otherwise any local caller could steer routing with headers such as SCRIPT_NAME.
        "forwarded_allow_ips": "",
    }


def run(settings: Settings, listener_fd: int) -> None:
    logs.configure(settings.log_level)
    connections = _room_for(settings.max_waiters + _SPARE_CONNECTIONS)
    if connections < settings.max_waiters + _SPARE_CONNECTIONS:
        waiters = min(settings.max_waiters, connections * 3 // 4)
        logs.warn("the limit on open files lowers the cap on waiters", max_waiters=waiters)
        settings = dataclasses.replace(settings, max_waiters=waiters)
    metrics = os.environ["PROMETHEUS_MULTIPROC_DIR"] = tempfile.mkdtemp(prefix="deathdeck-metrics-")

    def forget_gauges(server: Any, worker: Any) -> None:
        # What prometheus_client's mark_process_dead does; importing it here would precede gevent.
        Path(metrics, f"gauge_livesum_{worker.pid}.db").unlink(missing_ok=True)

    hooks = {"child_exit": forget_gauges, "on_exit": lambda server: rmtree(metrics, True)}
    options = gunicorn_options(listener_fd, settings.api_processes, connections)
    _Server(settings, options | hooks).run()


if __name__ == "__main__":
    run(inherited_settings(), int(sys.argv[1]))
