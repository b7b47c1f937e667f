"""Hosts in network namespaces, each on a link that can drop every packet.

The calling thread moves into a namespace too, and the threads and processes that it starts are
born there. No namespace has a default route, so no packet can reach the machine's own network.
"""

import ctypes
import os
import secrets
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

HUB = "198.18.0.1"
"""The caller's address. 198.18.0.0/15 is reserved for tests."""
_IP = shutil.which("ip", path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))
_NOBODY = "02:00:00:00:00:00"
_CLONE_NEWNET = 0x40000000


class NoNamespaces(Exception):
    pass


def _ip(words):
    subprocess.run([_IP, *words.split()], check=True, stdin=subprocess.DEVNULL)


@contextmanager
def _namespace(name):
    made = subprocess.run([_IP, "netns", "add", name], capture_output=True, text=True)
    if made.returncode:
        raise NoNamespaces(made.stderr.strip())
    try:
        _ip(f"-n {name} link set lo up")
        yield name
    finally:
        _ip(f"netns delete {name}")


def _move_to(namespace):
    """`os.setns` needs Python 3.12."""
    if ctypes.CDLL(None, use_errno=True).setns(namespace.fileno(), _CLONE_NEWNET):
        raise OSError(ctypes.get_errno(), "could not enter a network namespace")


@contextmanager
def _inside(name):
    with Path("/proc/thread-self/ns/net").open() as home, Path("/run/netns", name).open() as away:
        _move_to(away)
        try:
            yield
        finally:
            _move_to(home)


class Host:
    def __init__(self, hub, namespace, number):
        self.address = f"198.18.0.{number}"
        self.prefix = [_IP, "netns", "exec", namespace]
        """Put it before a command, to run that on this host."""
        link = f"link{number}"
        self._ends = [(hub, link, HUB, self.address), (namespace, "hub", self.address, HUB)]
        _ip(f"-n {hub} link add {link} type veth peer name hub netns {namespace}")
        for where, device, own, other in self._ends:
            _ip(f"-n {where} address add {own} peer {other} dev {device}")
            _ip(f"-n {where} link set {device} up")

    @contextmanager
    def cut_off(self):
        """Both ends send to a hardware address that nobody has, so neither gets an error."""
        for where, device, _, other in self._ends:
            _ip(f"-n {where} neighbour replace {other} dev {device} lladdr {_NOBODY} nud permanent")
        try:
            yield
        finally:
            for where, device, _, other in self._ends:
                _ip(f"-n {where} neighbour delete {other} dev {device}")


@contextmanager
def hosts(count):
    """Yields that many, or raises `NoNamespaces` with the reason."""
    if os.geteuid() or not _IP:
        raise NoNamespaces("network namespaces need root and the ip command")
    name = f"deathdeck-{secrets.token_hex(4)}"
    with ExitStack() as stack:
        hub = stack.enter_context(_namespace(name))
        made = [
            Host(hub, stack.enter_context(_namespace(f"{name}-{number}")), number)
            for number in range(2, 2 + count)
        ]
        stack.enter_context(_inside(hub))
        yield made
