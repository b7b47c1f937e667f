"""The `Idempotency-Key` header."""

from functools import wraps
from typing import Any, cast

from flask import g

from deathdeck import InvalidInput
from deathdeck_service.api.blueprint import Route, problems
from deathdeck_service.api.context import current_caller
from deathdeck_service.api.unproxied import this_request
from deathdeck_service.matches.receipts import RetryKey
from deathdeck_service.matches.tokens import digest

MAX_LENGTH = 255
MIN_LENGTH_WITHOUT_TOKEN = 32
"""Without a token the key alone unlocks the answer's secrets."""
PATTERN = "^[ -~]+$"


def idempotent(route: Route) -> Route:
    """Reads and documents the header. It goes below `@blp.arguments`, whose body it needs."""

    @wraps(route)
    def with_key(*args: Any, **kwargs: Any) -> Any:
        if key := this_request().headers.get("Idempotency-Key"):
            caller = current_caller()
            vouched = caller.player["id"] if caller.player and caller.host_key else ""
            caller.retry_key = _retry_key(key, caller.token or caller.host_key + vouched)
        return route(*args, **kwargs)

    return problems("idempotency_conflict")(cast(Route, with_key))


def _retry_key(key: str, token: str) -> RetryKey:
    least = 1 if token else MIN_LENGTH_WITHOUT_TOKEN
    if not (least <= len(key) <= MAX_LENGTH and key.isascii() and key.isprintable()):
        detail = f"Must be {least} to {MAX_LENGTH} ASCII characters, such as a UUID."
        raise InvalidInput("/Idempotency-Key", detail)
    request, noted = this_request(), vars(g)
    # The app's key as it was sent: a retry must find its receipt even if a look-up failed.
    api_key = None if token else request.headers.get("X-API-Key")
    scope = token or (digest(api_key) if api_key else "")
    asked = request.path.rstrip("/"), _without_defaults(noted["body"], noted["sent_body"])
    return RetryKey(scope, key, asked)


def _without_defaults(loaded: object, sent: object) -> object:
    """A receipt must still fit its request after a release has added a field with a default."""
    if loaded == sent:
        return loaded
    if isinstance(sent, dict) and isinstance(loaded, dict):
        return {name: _without_defaults(loaded.get(name), value) for name, value in sent.items()}
    if isinstance(sent, list) and isinstance(loaded, list):
        return list(map(_without_defaults, loaded, sent))
    return sent if sent in (None, "") or loaded is None else loaded
