"""The API's socket. Bound before gunicorn starts, so that a busy port gets one clear sentence."""

import errno
import os
import socket

from deathdeck_service.problems import CommandError


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    # Python would keep `::` to IPv6 alone.
    both = family == socket.AF_INET6 and socket.has_dualstack_ipv6()
    try:
        return socket.create_server((host, port), family=family, backlog=2048, dualstack_ipv6=both)
    except (OSError, TypeError) as error:
        number = getattr(error, "errno", None) or 0
        if number == errno.EADDRINUSE:
            raise CommandError(f"Port {port} is in use; choose another with --port.") from None
        reason = os.strerror(number) if number > 0 else "no such address"
        raise CommandError(f"Cannot listen on {host}, port {port} ({reason}).") from None


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
