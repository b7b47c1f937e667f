"""The address that a request really comes from."""

import ipaddress
from functools import lru_cache

from flask import Request

Address = ipaddress.IPv4Address | ipaddress.IPv6Address


class Addresses:
    def __init__(self, trusted_proxies: tuple[str, ...]) -> None:
        self._proxies = [ipaddress.ip_network(net, False) for net in trusted_proxies]
        self._origin = lru_cache(maxsize=4096)(self._find_origin)

    def of(self, request: Request) -> str:
        forwarded = request.headers.get("X-Forwarded-For", "")[-400:] if self._proxies else ""
        return self._origin(request.remote_addr or "", forwarded)

    def _find_origin(self, peer: str, forwarded: str) -> str:
        """Returns the nearest hop that is not a trusted proxy. Any further left can be forged."""
        address, hops = _parse(peer), forwarded.split(",")
        while hops and address and any(address in proxy for proxy in self._proxies):
            hop = _parse(hops.pop().strip())
            if hop is None:
                break
            address = hop
        if isinstance(address, ipaddress.IPv6Address):
            # One subscriber has a whole /64.
            return str(ipaddress.IPv6Network((int(address), 64), strict=False))
        return str(address)


def _parse(written: str) -> Address | None:
    """Parses an address, with or without the port that some proxies add."""
    if written.startswith("[") or written.count(":") == 1:
        written = written.partition("]")[0][1:] if "]" in written else written.partition(":")[0]
    try:
        address = ipaddress.ip_address(written)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
