"""An installation to do harm to, and each harm. Every fault ends with its part running again."""

import os
import time
import uuid
from contextlib import suppress
from functools import partial

import psutil

from tests.faults.proxy import GO_SILENT, LOSE_CALL, LOSE_REPLY, Proxy, Trap, is_commit
from tests.support.servers import eventually


class Stage:
    """A Redis that syncs every write, behind a proxy; two API servers; two workers."""

    def __init__(self, site):
        self.redis = site.start_redis(durable=True)
        self.proxy = Proxy(self.redis)
        # rate_limit=None leaves the limits at their defaults.
        self.apis = [
            site.api(wait=False, redis_url=self.proxy.url, rate_limit=None, api_processes=processes)
            for processes in (1, 2)
        ]
        self.workers = [site.worker(redis_url=self.proxy.url) for _ in range(2)]
        self._site = site
        self.urls = [api.ready().url for api in self.apis]

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.proxy.close()

    def new_app(self):
        """Its key. The audit expects an app to have only one crowd's matches."""
        return self._site.make_key(f"app-{uuid.uuid4()}")

    def faults(self):
        """By the part that suffers, and then by name. Each takes a `Random` and its seconds."""

        def of(parts, *harms):
            return {harm.__name__: partial(_do, harm, parts) for harm in harms}

        return {
            "API": of(self.apis, kill, freeze, kill_a_child, restart),
            "worker": of(self.workers, kill, freeze, kill_a_child, restart),
            "Redis": of([self.redis], kill, freeze, restart),
            "network": {
                "lose_replies": partial(self.fail_commits, LOSE_REPLY),
                "go_silent": partial(self.fail_commits, GO_SILENT),
                "lose_calls": partial(self.fail_commits, LOSE_CALL),
                "cut_connections": lambda rng, seconds: self.proxy.cut_all(),
            },
        }

    def fail_commits(self, how, rng, seconds):
        trap = self.proxy.trap = Trap(is_commit, how, times=rng.randint(2, 8))
        eventually(lambda: trap.sprung == trap.times, 120, "commits to fail")

    def lose_the_last_writes(self):
        """What a power cut does to a Redis that does not sync every write."""
        self.redis.kill()
        newest = max(self.redis.folder.rglob("*.incr.aof"), key=lambda file: file.stat().st_mtime)
        os.truncate(newest, newest.stat().st_size * 3 // 4)
        self.redis.start()


def _do(harm, parts, rng, seconds):
    part = rng.choice(parts)
    harm(part, seconds)
    if part.command[1] == "api":
        part.ready("/healthz")


def kill(part, seconds):
    part.kill()
    time.sleep(seconds / 4)
    part.start()


def restart(part, seconds):
    part.stop()
    time.sleep(seconds / 4)
    part.start()


def freeze(part, seconds):
    part.freeze()
    time.sleep(seconds)
    part.thaw()


def kill_a_child(part, seconds):
    """gunicorn, or the worker's supervisor, must replace it."""
    child = eventually(lambda: part.family()[1:])[0]
    with suppress(psutil.NoSuchProcess):
        child.kill()
    time.sleep(seconds / 4)
