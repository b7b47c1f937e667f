"""Where webhooks may go."""

from urllib3.exceptions import LocationParseError
from urllib3.util import parse_url

MAX_URL = 1024
_DEFAULT_PORTS = {"https": 443, "http": 80}


def hosts_of(url: str) -> set[str]:
    """The `--webhook-hosts` entries that allow a URL. The sender uses the same parser."""
    try:
        target = parse_url(url)
    except LocationParseError:
        return set()
    if target.scheme not in _DEFAULT_PORTS or target.auth is not None or not target.host:
        return set()
    usual = _DEFAULT_PORTS[target.scheme]
    port = usual if target.port is None else target.port
    return {f"{target.host}:{port}"} | ({target.host} if port == usual else set())


def may_call(url: str, allowed_hosts: tuple[str, ...]) -> bool:
    return not hosts_of(url).isdisjoint(host.lower() for host in allowed_hosts)
