"""Redis URLs: redis-py's own, and `+cluster` and `+sentinel` forms that list several hosts."""

from typing import Any, NamedTuple
from urllib.parse import urlsplit

from redis.connection import parse_url

_USUAL_PORTS = {"cluster": 6379, "sentinel": 26379}


class RedisUrl(NamedTuple):
    layout: str
    """`cluster`, `sentinel` or empty."""
    options: dict[str, Any]
    hosts: list[tuple[str, int]]
    group: str
    """Sentinel's name for the primary and its replicas."""


def parse_redis_url(url: str) -> RedisUrl:
    """Raises `ValueError` with advice that does not quote the URL, which may hold a password."""
    scheme, _, layout = url.partition("://")[0].partition("+")
    if scheme not in ("redis", "rediss") and (scheme, layout) != ("unix", ""):
        raise ValueError("it must start with redis://, rediss:// or unix://")
    if layout and layout not in _USUAL_PORTS:
        raise ValueError("only +cluster or +sentinel can follow the scheme")
    try:
        found = _several(url, scheme, layout) if layout else RedisUrl("", _options(url), [], "")
    except ValueError:
        raise ValueError("a port or an option is wrong, or a password is not escaped") from None
    if layout == "sentinel" and not found.group:
        raise ValueError("a Sentinel URL ends with the name of the group")
    return found


def _options(url: str) -> dict[str, Any]:
    return dict(parse_url(url))  # type: ignore[no-untyped-call]


def _several(url: str, scheme: str, layout: str) -> RedisUrl:
    parts = urlsplit(url)
    login, at, listed = parts.netloc.rpartition("@")
    addresses = [urlsplit(f"//{address}") for address in listed.split(",")]
    hosts = [(a.hostname or "localhost", a.port or _USUAL_PORTS[layout]) for a in addresses]
    group, _, db = parts.path.strip("/").partition("/")
    options = _options(f"redis://{login}{at}/{db}?{parts.query}")
    return RedisUrl(layout, options | ({"ssl": True} if scheme == "rediss" else {}), hosts, group)
