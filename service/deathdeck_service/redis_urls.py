"""Redis URLs: redis-py's own, and `+cluster` and `+sentinel` forms that list several hosts."""

import re
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import SplitResult, parse_qs, unquote, urlsplit

from redis.connection import parse_url

_DEFAULT_PORTS = {"": 6379, "cluster": 6379, "sentinel": 26379}
_OPTIONS = (
    *("db", "username", "password", "client_name"),
    *("max_connections", "socket_timeout", "socket_connect_timeout", "replica_timeout"),
)
_TLS_FILES = ("ssl_ca_certs", "ssl_ca_path", "ssl_certfile", "ssl_keyfile")
_TLS_OPTIONS = (
    *(*_TLS_FILES, "ssl_password", "ssl_cert_reqs", "ssl_check_hostname"),
    *("ssl_include_verify_flags", "ssl_exclude_verify_flags"),
)
_SENTINEL_OPTIONS = ("sentinel_username", "sentinel_password")


class RedisUrl(NamedTuple):
    layout: str
    """`cluster`, `sentinel` or empty."""
    options: dict[str, Any]
    hosts: list[tuple[str, int]]
    """Empty for a single Redis, whose address is among the options."""
    group: str
    """Sentinel's name for the primary and its replicas."""
    replica_timeout: int | None
    """How many seconds writes wait for a replica that has dropped off, if the URL says."""


def parse_redis_url(url: str) -> RedisUrl:
    """Parses a URL. A `ValueError` never quotes it, since it may hold a password."""
    scheme, _, layout = url.partition("://")[0].partition("+")
    _need(
        "://" in url and (scheme in ("redis", "rediss") or (scheme, layout) == ("unix", "")),
        "it must start with redis://, rediss:// or unix://",
    )
    _need(layout in _DEFAULT_PORTS, "only +cluster or +sentinel can follow the scheme")
    try:
        parts, hosts = _split(url, _DEFAULT_PORTS[layout])
        group, _, db = parts.path.strip("/").partition("/")
        if layout != "sentinel":
            group, db = "", "" if scheme == "unix" else parts.path.strip("/")
        options = _options(parts, db) if layout else dict(parse_url(url))  # type: ignore[no-untyped-call]
    except ValueError:
        raise ValueError("a port or an option is wrong, or a password is not escaped") from None

    # redis-py passes over each of these mistakes, or trips on it only when it connects.
    _need(not parts.fragment, "a # in a password must be written as %23")
    _need(bool(layout) or len(hosts) == 1, "several hosts need +cluster or +sentinel")
    _need(layout != "sentinel" or bool(group), "a Sentinel URL ends with the name of the group")
    _need(bool(re.fullmatch("[0-9]*", db)), "the database must be a number")
    _need(scheme != "unix" or "path" in options, "a unix:// URL needs the socket's path")
    _check_options(parts.query, options, scheme, layout)
    if layout == "cluster":
        _need(options.pop("db", 0) == 0, "a Cluster has only database 0")
    if layout and scheme == "rediss":
        options["ssl"] = True
    seconds = options.pop("replica_timeout", None)
    _need(seconds is None or seconds.isdecimal(), "replica_timeout must be a number of seconds")
    timeout = None if seconds is None else int(seconds)
    return RedisUrl(layout, options, hosts if layout else [], unquote(group), timeout)


def _need(holds: bool, advice: str) -> None:
    if not holds:
        raise ValueError(advice)


def _split(url: str, default_port: int) -> tuple[SplitResult, list[tuple[str, int]]]:
    """The URL without its hosts, and the hosts. `urlsplit` refuses a list of IPv6 addresses."""
    listed = re.match(r"[^/]*//(?:[^/?#]*@)?([^/?#]*)", url)
    assert listed
    addresses = [urlsplit(f"//{address}") for address in listed[1].split(",")]
    hosts = [(a.hostname or "localhost", a.port or default_port) for a in addresses]
    return urlsplit(url[: listed.start(1)] + url[listed.end(1) :]), hosts


def _options(parts: SplitResult, db: str) -> dict[str, Any]:
    return dict(parse_url(f"redis://{parts.netloc}/{db}?{parts.query}"))  # type: ignore[no-untyped-call]


def _check_options(query: str, options: dict[str, Any], scheme: str, layout: str) -> None:
    known = [*_OPTIONS, *_TLS_OPTIONS * (scheme == "rediss")]
    known += _SENTINEL_OPTIONS * (layout == "sentinel")
    _need(set(parse_qs(query)) <= set(known), f"its options can be {', '.join(known)}")
    for name in _TLS_FILES:
        _need(name not in options or Path(options[name]).exists(), f"{name} names no file")
    for name in ("socket_timeout", "socket_connect_timeout"):
        _need(0 < options.get(name, 1) <= 60, f"{name} must be above 0 and at most 60 seconds")
    # One connection holds the subscription.
    _need(2 <= options.get("max_connections", 2) <= 1000, "max_connections must be 2 to 1000")
    checking = options.get("ssl_cert_reqs", "required")
    _need(checking in ("required", "none"), "ssl_cert_reqs must be required or none")
