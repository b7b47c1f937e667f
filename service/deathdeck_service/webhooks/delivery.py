"""One try at one webhook, signed and read as the Standard Webhooks specification says."""

import ssl
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

import gevent  # type: ignore[import-untyped]
import httpcore
import orjson
import standardwebhooks
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry, parse_url

from deathdeck_service import VERSION
from deathdeck_service.problems import IN_UTF_8
from deathdeck_service.webhooks.receivers import Webhook

DELIVERED = "delivered"
MAX_RETRY_AFTER = 12 * 3600


class Result(NamedTuple):
    outcome: str
    """`DELIVERED`, a status or what else went wrong."""
    retry_after: float = 0
    reason: str | None = None


class HttpClient:
    """Sends webhooks with httpcore, since urllib3 takes a 102 or a 103 for the final response."""

    def __init__(self, timeout_seconds: int) -> None:
        self._timeout_seconds = timeout_seconds
        self._tls = ssl.create_default_context()

    def send(self, webhook: Webhook, secrets: list[str]) -> Result:
        body, now = orjson.dumps(webhook.body), datetime.now(UTC)
        target = parse_url(webhook.url)
        signatures = [
            standardwebhooks.Webhook(secret).sign(webhook.id, now, body.decode())
            for secret in secrets
        ]
        headers = [
            ("host", target.netloc or ""),
            ("content-type", "application/json" + IN_UTF_8),
            ("user-agent", f"Deathdeck/{VERSION}"),
            ("webhook-id", webhook.id),
            ("webhook-timestamp", str(int(now.timestamp()))),
            ("webhook-signature", " ".join(signatures)),
        ]
        url = httpcore.URL(
            scheme=target.scheme or "",
            host=(target.host or "").strip("[]"),
            port=target.port,
            target=target.request_uri,
        )
        try:
            with (
                # As a TimeoutError, it would only make `create_connection` try the next address.
                gevent.Timeout(self._timeout_seconds),
                httpcore.ConnectionPool(self._tls) as pool,
                # The reply's body is never read, since it could be endless.
                pool.stream("POST", url, headers=headers, content=body) as reply,
            ):
                return _result_of(reply)
        except (gevent.Timeout, httpcore.TimeoutException):
            return Result("timed out")
        except httpcore.NetworkError as error:
            return Result(type(error).__name__, reason=str(error)[:300])
        except httpcore.ProtocolError as error:  # its text quotes the receiver
            return Result(type(error).__name__)


def _result_of(reply: httpcore.Response) -> Result:
    if 200 <= reply.status < 300:
        return Result(DELIVERED)
    asked = next((value for name, value in reply.headers if name.lower() == b"retry-after"), b"0")
    seconds = 0.0
    with suppress(InvalidHeader, ValueError, OverflowError):
        seconds = Retry(retry_after_max=MAX_RETRY_AFTER).parse_retry_after(asked.decode())
    return Result(str(reply.status), seconds)
