"""What is stored of an app: its keys and its webhooks."""

from typing import NotRequired, TypedDict

from deathdeck_service.store.codec import Added, Codec
from deathdeck_service.store.values.matches import SeatKind


class StoredKey(TypedDict):
    hash: str
    app: str
    publishable: bool
    created_at: int
    revoked: bool


API_KEY = Codec(StoredKey, defaults={"revoked": False})


class WebhookSecret(TypedDict):
    secret: str
    previous: str | None
    previous_until: int
    """Until then, the secret before a rotation signs too."""


WEBHOOK_SECRET = Codec(
    WebhookSecret, 2, added={"previous": Added(2), "previous_until": Added(2, 0)}
)


class AppWebhook(TypedDict):
    url: str
    events: list[str]


APP_WEBHOOK = Codec(AppWebhook)


class WebhookSeat(TypedDict):
    seat: int
    kind: SeatKind
    name: str | None
    reference: str | None
    player_id: NotRequired[str | None]
    """A player's name and reference are filled in as it is sent, so that none outlives them."""


class WebhookFacts(TypedDict, total=False):
    seat: int
    player_id: str | None
    deadline: str | None
    deal: int
    points: list[int]
    winners: list[int]


class WebhookData(WebhookFacts):
    match_id: str
    game: str
    version: int
    status: str
    reference: str | None
    seats: list[WebhookSeat]
    totals: list[int]


class WebhookBody(TypedDict):
    type: str
    timestamp: str
    data: WebhookData


class PendingWebhook(TypedDict):
    id: str
    url: str
    app: str | None
    attempt: int
    body: WebhookBody


WEBHOOK = Codec(PendingWebhook)


class GoneEndpoint(TypedDict):
    since: int


GONE_ENDPOINT = Codec(GoneEndpoint)
