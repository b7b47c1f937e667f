"""The `Idempotency-Key` header."""

from functools import wraps
from typing import Any, cast

from deathdeck import InvalidInput
from deathdeck_service.api.blueprint import Route, problems
from deathdeck_service.api.context import Caller, current_caller
from deathdeck_service.api.unproxied import this_g, this_request
from deathdeck_service.matches.receipts import RetryKey
from deathdeck_service.matches.tokens import digest

MAX_LENGTH = 255
MIN_LENGTH_WITHOUT_TOKEN = 32
"""Long, since without a token the key alone unlocks the secrets in the response."""
PATTERN = "^[ -~]+$"


def idempotent(route: Route) -> Route:
    """Reads and documents the header. It goes below `@blp.arguments`, whose body it needs."""

    @wraps(route)
    def with_key(*args: Any, **kwargs: Any) -> Any:
        caller = current_caller()
        if key := caller.retry_key or read_key(caller):
            attributes = vars(this_g())
            body = _without_defaults(attributes["body"], attributes["sent_body"])
            key.bind((this_request().path.rstrip("/"), body))
            if caller.receipt:
                key.check(caller.receipt)
        return route(*args, **kwargs)

    vars(with_key)["repeatable"] = True
    return problems("idempotency_conflict")(cast(Route, with_key))


def read_key(caller: Caller) -> RetryKey | None:
    headers = this_request().headers
    if not (key := headers.get("Idempotency-Key")):
        return None
    player_id = caller.player.id if caller.player and caller.host_key else ""
    token = caller.token or caller.host_key + player_id
    min_length = 1 if token else MIN_LENGTH_WITHOUT_TOKEN
    if not (min_length <= len(key) <= MAX_LENGTH and key.isascii() and key.isprintable()):
        detail = f"Must be {min_length} to {MAX_LENGTH} ASCII characters, such as a UUID."
        raise InvalidInput("/Idempotency-Key", detail)
    # The app's key as it was sent: a retry must find its receipt even if a look-up failed.
    api_key = None if token else headers.get("X-API-Key")
    caller.retry_key = RetryKey(token or (digest(api_key) if api_key else ""), key)
    return caller.retry_key


def _without_defaults(loaded: object, sent: object) -> object:
    """Keeps only the fields that were sent, so that a new default cannot invalidate a receipt."""
    if loaded == sent:
        return loaded
    if isinstance(sent, dict) and isinstance(loaded, dict):
        return {name: _without_defaults(loaded.get(name), value) for name, value in sent.items()}
    if isinstance(sent, list) and isinstance(loaded, list):
        return list(map(_without_defaults, loaded, sent))
    return sent if sent in (None, "") or loaded is None else loaded
