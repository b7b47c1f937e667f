"""One request, once it has been let in and read."""

import re
from dataclasses import dataclass, field
from wsgiref.types import WSGIEnvironment

from deathdeck import InvalidInput
from deathdeck.reading import Json
from deathdeck_service.api.services import Services
from deathdeck_service.matches.hosted import HostedMatch, Role, found
from deathdeck_service.matches.receipts import RetryKey
from deathdeck_service.matches.tokens import digest
from deathdeck_service.matches.writer import Action, Outcome
from deathdeck_service.store.apps import ApiKey

MAX_RETRY_KEY = 255
MIN_SECRET_RETRY_KEY = 32
_RETRY_KEY = re.compile(r"[ -~]+")


@dataclass(slots=True)
class Call:
    services: Services
    environ: WSGIEnvironment
    language: str
    address: str
    key: ApiKey | None = None
    token: str = ""
    token_hash: str = ""
    ticket: str = ""
    match_id: str = ""
    query: Json = field(default_factory=dict)
    body: Json = field(default_factory=dict)
    headers: dict[str, str] = field(default_factory=dict)
    """To add to the answer."""

    @property
    def app(self) -> str | None:
        return self.key.app if self.key else None

    def open_match(self) -> tuple[HostedMatch, Role]:
        hosted = found(self.services.store.matches.load(self.match_id)[0])
        return hosted, hosted.role_of(self.token_hash)

    def change_match(self, action: Action) -> Json:
        writer, key = self.services.writer, self.retry_key()
        return self.answer(
            writer.change(self.match_id, self.token_hash, action, key, self.language)
        )

    def answer(self, outcome: Outcome) -> Json:
        if outcome.repeated:
            self.headers["Idempotent-Replayed"] = "true"
        return outcome.answer

    def retry_key(self) -> RetryKey | None:
        """Without a token the key alone unlocks the answer's secrets, so it must be long."""
        key = self.environ.get("HTTP_IDEMPOTENCY_KEY")
        if key is None:
            return None
        least = 1 if self.token else MIN_SECRET_RETRY_KEY
        if not (least <= len(key) <= MAX_RETRY_KEY and _RETRY_KEY.fullmatch(key)):
            detail = f"Must be {least} to {MAX_RETRY_KEY} ASCII characters, such as a UUID."
            raise InvalidInput("/Idempotency-Key", detail)
        # The app's key as it was sent: a retry must find its receipt even if a look-up failed.
        api_key = self.environ.get("HTTP_X_API_KEY")
        scope = self.token or (digest(api_key) if api_key else "")
        return RetryKey(scope, key, (self.environ["PATH_INFO"], self.body))
