"""An installation to do harm to, and each harm. A fault ends when its part serves again."""

import http.client
import os
import shutil
import time
import uuid
from contextlib import ExitStack, closing, suppress
from functools import partial

import psutil
import redis

from tests.faults import network
from tests.faults.caller import NO_ANSWER
from tests.faults.failover import Link, fail_over, promote, start_replica
from tests.faults.proxy import GO_SILENT, LOSE_CALL, LOSE_REPLY, Proxy, Trap, is_commit
from tests.faults.rivals import Rival
from tests.faults.stalls import Timeline
from tests.support.receiver import webhook_receiver
from tests.support.servers import DEATHDECK, Process, Server, as_flags, eventually

_HANG_SECONDS = 120
_REPLICA_TIMEOUT = 10
"""Longer than any cut, after which its replica is promoted."""


class Stage:
    """A Redis that syncs every write, behind a proxy; API servers; as many workers.

    `api_processes` has a number for each server. The second server and the second worker each
    have a host of their own, which can be cut off, unless `no_partitions` says why not.
    """

    def __init__(self, site, api_processes=(1, 2)):
        self._site, self._api_processes = site, api_processes
        self.timeline, self.no_partitions = Timeline(), None
        self.apis, self.workers, self.names, self._hosts = [], [], {}, {}

    def __enter__(self):
        with ExitStack() as stack:
            try:
                api_host, worker_host = stack.enter_context(network.hosts(2))
            except network.NoNamespaces as lack:
                api_host, worker_host, self.no_partitions = None, None, str(lack)
            self._site.start_redis(durable=True)
            proxy = Proxy(self.redis, network.HUB if api_host else "127.0.0.1")
            self.proxy = stack.enter_context(closing(proxy))
            self._receiver = stack.enter_context(webhook_receiver())
            for number, processes in enumerate(self._api_processes):
                self._start_api(processes, api_host if number == 1 else None)
                self._start_worker(worker_host if number == 1 else None)
            self.urls = [api.url for api in self.apis]
            self._rival = Rival(self.urls, self.new_app(), self._receiver)
            for part in (*self.apis, *self.workers):
                self._await(part)
            self._leave = stack.pop_all().close
        return self

    def __exit__(self, *error):
        self._leave()

    @property
    def redis(self):
        """The primary of the moment."""
        return self._site.redis

    def _start_api(self, processes, host):
        address = host.address if host else "127.0.0.1"
        settings = {"host": address, "api_processes": processes, **self._shared_settings()}
        api = Server("api", self._site.folder, settings | {"webhook_hosts": self._receiver.host})
        api.url = f"http://{address}:{api.port}"
        self._start(api, "API", self.apis, host)

    def _start_worker(self, host):
        # Only the first sends webhooks, since the receiver is on its loopback.
        hooks = None if self.workers else self._receiver.host
        flags = as_flags({"think_ms": 5, "webhook_hosts": hooks, **self._shared_settings()})
        log = self._site.folder / f"worker-{len(self.workers) + 1}.out"
        self._start(Process([DEATHDECK, "worker", *flags], log), "worker", self.workers, host)

    def _shared_settings(self):
        url = f"{self.proxy.url}?replica_timeout={_REPLICA_TIMEOUT}"
        return {"redis_url": url, "log_level": "warning"}

    def _start(self, part, kind, peers, host):
        if host:
            part.command[:0] = host.prefix
            self._hosts[part] = host
        peers.append(self._site.run(part))
        self.names[part] = f"{kind} {len(peers)}"

    def new_app(self):
        """Its key. The audit expects an app to have only one crowd's matches."""
        return self._site.make_key(f"app-{uuid.uuid4()}", "--allow-data-loss")

    def log_lines(self):
        return [(name, line) for part, name in self.names.items() for line in part.log_lines()]

    def _await(self, part):
        """Redis needs no waiting for: starting it does that."""
        if part in self.names:
            serves = _answers if part in self.apis else self._is_registered
            eventually(lambda: serves(part), _HANG_SECONDS, f"{self.names[part]} to serve")

    def _is_registered(self, worker):
        """Whether RQ knows its process for bots."""
        assert worker.popen.poll() is None, worker.output()
        client, children = self.redis.client, {child.pid for child in worker.family()[1:]}
        with suppress(redis.RedisError):
            pids = {int(client.hget(key, "pid") or 0) for key in client.smembers("rq:workers")}
            return bool(children & pids)
        return False

    def faults(self):
        """By the part that suffers, and then by name. Each takes a `Random` and its seconds."""

        def of(parts, *harms):
            found = {harm.__name__: partial(self._harm, harm, parts) for harm in harms}
            if apart := [part for part in parts() if part in self._hosts]:
                found["partition"] = partial(self._harm, self._partition, lambda: apart)
            return found

        rival = self._rival
        rivalries = (
            *(rival.ask_for_hard_moves, rival.flood_with_bots),
            *(rival.pile_up_webhooks, rival.open_streams),
        )
        return {
            "API": of(lambda: self.apis, kill, freeze, kill_a_child, restart),
            "worker": of(lambda: self.workers, kill, freeze, kill_a_child, restart),
            "Redis": of(lambda: [self.redis], kill, freeze, restart)
            | {
                "planned_failover": self._planned_failover,
                "failover_with_a_lagging_replica": partial(self._failover, "lagging"),
                "failover_with_a_cut_replica": partial(self._failover, "cut"),
            },
            "network": {
                "lose_replies": partial(self.fail_commits, LOSE_REPLY),
                "go_silent": partial(self.fail_commits, GO_SILENT),
                "lose_calls": partial(self.fail_commits, LOSE_CALL),
                "cut_connections": self._cut_connections,
            },
            "rival": {each.__name__: partial(self._compete, each) for each in rivalries},
        }

    def _harm(self, harm, parts, rng, seconds):
        part = rng.choice(parts())
        with self.timeline.during(f"{self.names.get(part, 'Redis')}: {harm.__name__.strip('_')}"):
            harm(part, seconds)
            self._await(part)

    def _partition(self, part, seconds):
        with self._hosts[part].cut_off():
            time.sleep(2 * seconds)

    def _planned_failover(self, rng, seconds):
        old, new = self.redis, start_replica(self._site, self.redis)
        with self.timeline.during("Redis: planned failover"):
            fail_over(old, new, self.proxy)
            self._site.redis = new
        with self.timeline.during("Redis: the old primary lingers", excuses=False):
            time.sleep(2 * seconds)
        with self.timeline.during("Redis: its only replica is lost"):
            old.kill()
            time.sleep(_REPLICA_TIMEOUT)
        shutil.rmtree(old.folder)

    def _failover(self, how, rng, seconds):
        """The replica is promoted with whatever it has. The old primary may not know of it."""
        with closing(Link(self.redis)) as link:
            old, new = self.redis, start_replica(self._site, self.redis, link)
            time.sleep(1.5)  # a new replica is waited for within a second
            with self.timeline.during(f"Redis: failover with a {how} replica"):
                link.lag(0.2) if how == "lagging" else rng.choice([link.cut, link.go_silent])()
                time.sleep(seconds)
                link.go_silent()
                if rng.random() < 0.5:
                    old.kill()
                promote(new, self.proxy)
                self._site.redis = new
        with self.timeline.during("Redis: the old primary lingers", excuses=False):
            time.sleep(2 * seconds)
            old.kill()
        shutil.rmtree(old.folder)

    def fail_commits(self, how, rng, seconds):
        trap = self.proxy.trap = Trap(is_commit, how, times=rng.randint(2, 8))
        # A trap that waits for commits must not excuse their absence.
        eventually(lambda: trap.sprung, _HANG_SECONDS, "a commit to fail")
        with self.timeline.during(f"network: {how}"):
            until = time.monotonic() + seconds
            eventually(lambda: trap.sprung == trap.times or time.monotonic() > until)
            self.proxy.trap = None

    def _cut_connections(self, rng, seconds):
        with self.timeline.during("network: cut connections"):
            self.proxy.cut_all()

    def _compete(self, rivalry, rng, seconds):
        with self.timeline.during(f"rival: {rivalry.__name__}", excuses=False):
            rivalry(seconds)

    def lose_the_last_writes(self):
        """What a power cut does to a Redis that does not sync every write."""
        self.redis.kill()
        newest = max(self.redis.folder.rglob("*.incr.aof"), key=lambda file: file.stat().st_mtime)
        os.truncate(newest, newest.stat().st_size * 3 // 4)
        self.redis.start()


def _answers(api):
    assert api.popen.poll() is None, api.output()
    connection = http.client.HTTPConnection(api.url.removeprefix("http://"), timeout=1)
    with suppress(*NO_ANSWER), closing(connection):
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    return False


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
    eventually(lambda: child not in part.family(), _HANG_SECONDS, "the child's end")
