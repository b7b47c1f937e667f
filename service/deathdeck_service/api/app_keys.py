"""Which app a key belongs to, and whether the server asks for one."""

import time

from deathdeck_service.api.unproxied import this_request
from deathdeck_service.matches.tokens import digest
from deathdeck_service.models.apps import ApiKey
from deathdeck_service.problems import Problem
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store
from deathdeck_service.store.errors import REDIS_ERRORS

_CACHE_SECONDS = 5.0
_PROXY_HEADERS = (
    *("Forwarded", "Via", "X-Real-IP"),
    *("X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"),
)
_NEEDS_A_KEY = (
    "This server needs an app's key in X-API-Key. Its operator can make one with "
    "`deathdeck keys create APP`, or open it to everyone with --allow-keyless."
)


def _is_proxied() -> bool:
    """Whether a proxy forwarded the request, which exposes even a server on loopback."""
    headers = this_request().headers
    return any(name in headers for name in _PROXY_HEADERS)


class AppKeys:
    """Looks up API keys, and caches them so that the referee works while Redis is down."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._settings = settings
        self._known: dict[str, tuple[ApiKey, float]] = {}
        self._keys_exist = False

    def admit(self, presented: str | None) -> ApiKey | None:
        """Returns the caller's key, or `None` if it needs none. Raises if it needs one."""
        if key := self.verify(presented):
            return key
        if presented and self._locked():
            raise Problem("unauthorized", "That X-API-Key is unknown or has been revoked.")
        if self.required():
            raise Problem("unauthorized", _NEEDS_A_KEY)
        return None

    def required(self) -> bool:
        """Whether this request needs a key where a route asks for one."""
        return not self._settings.allow_keyless and (self._locked() or _is_proxied())

    def _locked(self) -> bool:
        return self._settings.exposed or self._any_key()

    def verify(self, presented: str | None) -> ApiKey | None:
        """Looks the key up in Redis, for a request whose rights come from the key."""
        return self._look_up(digest(presented), 0) if presented else None

    def recognise(self, presented: str | None) -> ApiKey | None:
        """Looks the key up in the cache first, for a request where it only picks the rate limit."""
        try:
            return self._look_up(digest(presented), _CACHE_SECONDS) if presented else None
        except Problem:
            return None

    def check_active(self, key_hash: str, *, fresh: bool = False) -> None:
        """Raises if the key is revoked, so that its streams and tickets end with it."""
        if self._look_up(key_hash, 0 if fresh else _CACHE_SECONDS) is None:
            raise Problem("unauthorized", "That key has been revoked.")

    def _look_up(self, key_hash: str, fresh_seconds: float) -> ApiKey | None:
        breaker = self._store.connection.breaker
        known, seen_at = self._known.get(key_hash, (None, 0.0))
        if known and (breaker.is_open or time.monotonic() - seen_at < fresh_seconds):
            return known
        try:
            key = self._store.apps.find_key(key_hash)
        except REDIS_ERRORS as error:
            breaker.trip(error)
            if known:
                return known
            raise Problem("unavailable", "That key cannot be checked just now.") from None
        self._keys_exist |= key is not None
        if key is None or key.revoked:
            self._known.pop(key_hash, None)
            return None
        self._known[key_hash] = key, time.monotonic()
        return key

    def _any_key(self) -> bool:
        breaker = self._store.connection.breaker
        if not self._keys_exist and not breaker.is_open:
            try:
                self._keys_exist = self._store.apps.any_key()
            except REDIS_ERRORS as error:
                breaker.trip(error)
        return self._keys_exist

    def confirm_keyless(self) -> None:
        """Checks in Redis that no key is needed, since `admit` guesses while Redis is down."""
        if not self._settings.allow_keyless and self._store.apps.any_key():
            self._keys_exist = True
            self.admit(None)
