"""The partition and the failover of `make chaos` do what they say."""

import socket
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
import redis

from tests.faults import network
from tests.faults.failover import fail_over, start_replica
from tests.faults.proxy import Proxy
from tests.support.servers import Process, eventually
from tests.support.tools import give_up

CHATTER = f"""
import select, socket, sys
line = socket.socket(type=socket.SOCK_DGRAM)
line.connect(("{network.HUB}", int(sys.argv[1])))
while True:
    line.send(b"here")
    if select.select([line], [], [], 0.02)[0]:
        print(line.recv(99).decode(), flush=True)
"""


def test_a_partition_drops_packets_both_ways_and_leaves_nothing_behind(site):
    home = Path("/proc/thread-self/ns/net").resolve()
    with ExitStack() as stack:
        try:
            (host,) = stack.enter_context(network.hosts(1))
        except network.NoNamespaces as lack:
            give_up(str(lack))
        for prefix in ([], host.prefix):
            routes = subprocess.check_output([*prefix, host.prefix[0], "route"], text=True)
            assert [route[:9] for route in routes.splitlines()] == ["198.18.0."]
        line = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        line.bind((network.HUB, 0))
        command = [*host.prefix, sys.executable, "-c", CHATTER, line.getsockname()[1]]
        chatter = site.run(Process(command, site.folder / "heard"))
        line.connect(line.recvfrom(99)[1])

        def listen_for_ever():
            while True:
                line.recv(99)

        line.settimeout(0.3)
        with host.cut_off():
            line.send(b"during")
            with pytest.raises(TimeoutError):
                listen_for_ever()
        line.settimeout(30)
        assert line.recv(99) == b"here"
        line.send(b"after")
        assert eventually(chatter.output).split() == ["after"]
    assert Path("/proc/thread-self/ns/net").resolve() == home
    assert list(Path("/run/netns").glob(host.prefix[-1].removesuffix("-2") + "*")) == []


def test_a_failover_leaves_old_connections_read_only_and_loses_nothing(site):
    primary = site.start_redis()
    with closing(Proxy(primary)) as proxy:
        old = redis.Redis.from_url(proxy.url, retry=None)
        old.incr("writes")
        replica = start_replica(site, primary)
        old.incr("writes")
        fail_over(primary, replica, proxy)
        with pytest.raises(redis.ReadOnlyError):
            old.incr("writes")
        assert redis.Redis.from_url(proxy.url).incr("writes") == 3
    primary.kill()
    replica.kill()
    assert replica.start().client.incr("writes") == 4
