"""Every kind of value in Redis: its shape, and its codec. Times are in milliseconds since 1970."""

from typing import Any, Literal, NotRequired, TypedDict

from deathdeck import Event, Move, Result, SeatView, Snapshot
from deathdeck_service.store.codec import Added, Codec

SeatKind = Literal["player", "bot", "open"]


# Matches


class StoredSeat(TypedDict):
    kind: SeatKind
    name: str | None
    level: str | None
    reference: str | None
    token_hash: str | None
    token_salt: str | None
    brought_reference: bool
    time_outs: int


SEAT = Codec(
    StoredSeat,
    2,
    defaults=dict.fromkeys(("name", "level", "reference", "token_hash")),
    added={"token_salt": Added(2), "brought_reference": Added(2, False), "time_outs": Added(2, 0)},
)


class StoredMatch(TypedDict):
    id: str
    match: Snapshot
    seats: list[StoredSeat]
    host_hash: str
    watcher_hashes: list[str]
    created_at: int
    app: str | None
    reference: str | None
    join_code_hash: str | None
    webhook_url: str | None
    practice: bool
    from_position: bool
    auto_deal: bool
    hints: bool
    turn_seconds: int | None
    bot_pause_seconds: float
    version: int
    changed_at: int
    checkpoint: int
    dealt_at_version: int
    seat_changes: int
    deadline: int | None
    timed_out: bool
    abandoned: bool
    rematch_id: str | None
    away_after: int | None
    webhook_events: list[str] | None


class _MatchCodec(Codec[StoredMatch]):
    def pack(self, value: StoredMatch) -> tuple[int, dict[str, Any]]:
        needs, stored = super().pack(value)
        seats_need, stored["seats"] = zip(*map(SEAT.pack, value["seats"]), strict=True)
        return max(needs, value["match"]["format"], *seats_need), stored

    def unpack(self, stored: dict[str, Any]) -> StoredMatch:
        return super().unpack(stored | {"seats": [SEAT.unpack(seat) for seat in stored["seats"]]})


MATCH = _MatchCodec(
    StoredMatch,
    2,
    defaults={
        **dict.fromkeys(("app", "reference", "join_code_hash", "webhook_url", "rematch_id")),
        **dict.fromkeys(("turn_seconds", "deadline")),
        **dict.fromkeys(("practice", "from_position", "timed_out", "abandoned"), False),
        **dict.fromkeys(("auto_deal", "hints"), True),
        **dict.fromkeys(("bot_pause_seconds", "seat_changes"), 0),
    },
    added={"away_after": Added(2), "webhook_events": Added(2)},
)


class LogEntry(TypedDict):
    """One version: a checkpoint with the whole `state`, or a move to play again."""

    at: int
    events: list[Event]
    commit: NotRequired[str]
    state: NotRequired[StoredMatch]
    seat: NotRequired[int]
    move: NotRequired[Move]
    deadline: NotRequired[int]


_LATER_EVENTS = dict.fromkeys(
    (
        *("join_code_replaced", "resigned", "seat_away", "seat_dropped", "seat_opened"),
        *("seat_restored", "seat_returned"),
    ),
    2,
)
"""The format that an entry needs for each. The release of format 1 fails on an unknown event."""


class _EntryCodec(Codec[LogEntry]):
    def pack(self, value: LogEntry) -> tuple[int, dict[str, Any]]:
        needs, stored = super().pack(value)
        needs = max([needs, *(_LATER_EVENTS.get(event["type"], 1) for event in value["events"])])
        if "state" in value:
            state_needs, stored["state"] = MATCH.pack(value["state"])
            needs = max(needs, state_needs)
        return needs, stored

    def unpack(self, stored: dict[str, Any]) -> LogEntry:
        if "state" in stored:
            stored["state"] = MATCH.unpack(stored["state"])
        return super().unpack(stored)


ENTRY = _EntryCodec(LogEntry, 2)
RESULT = Codec(Result)


class Receipt(TypedDict):
    request: str
    answer: NotRequired[tuple[int, int, str]]
    """The checkpoint, the version and the language from which the answer is made again."""
    sealed: NotRequired[str]
    """Or the answer itself, encrypted."""


RECEIPT = Codec(Receipt)


class JoinCode(TypedDict):
    match_id: str


JOIN_CODE = Codec(JoinCode)

Outage = tuple[int, int]
"""The last pulse before it, and the first after it."""


class StoredUptime(TypedDict):
    pulse: int
    outages: list[Outage]


UPTIME = Codec(StoredUptime, added={"outages": Added(1, [])})


# Apps and their webhooks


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


class WebhookFacts(TypedDict, total=False):
    seat: int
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


# Jobs


class MatchJob(TypedDict):
    """A turn or a hint."""

    match_id: str
    version: int
    app: str | None
    job: str


MATCH_JOB = Codec(MatchJob)


class BotMoveJob(TypedDict):
    view: SeatView
    level: str
    seed: str | None
    app: str | None
    job: str


BOT_MOVE_JOB = Codec(BotMoveJob)


class Advice(TypedDict):
    move: Move | None
    """None while the bot thinks."""


ADVICE_GIVEN = Codec(Advice)
