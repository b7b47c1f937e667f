"""An app's keys and its webhook."""

from msgspec import Struct

from deathdeck_service.models.codec import Codec


class ApiKey(Struct):
    hash: str
    app: str
    publishable: bool
    created_at: int
    revoked: bool = False
    """A revoked key is kept, so that revoking the last one does not open the server."""

    @property
    def id(self) -> str:
        return self.hash[:12]


class WebhookSecret(Struct):
    secret: str
    previous: str | None = None
    previous_until: int = 0
    """Until then, the secret from before a rotation signs too."""


class AppWebhook(Struct):
    url: str
    events: list[str]


API_KEY, WEBHOOK_SECRET, APP_WEBHOOK = Codec(ApiKey), Codec(WebhookSecret), Codec(AppWebhook)
