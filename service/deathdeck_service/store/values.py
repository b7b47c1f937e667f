"""Every kind of value in Redis: its shape, and its codec. Times are in milliseconds since 1970."""

from typing import Any, Literal, NotRequired, TypedDict

from deathdeck import Event, Move, Options, Result, SeatView, Snapshot
from deathdeck.bots.review import Candidate, Judgement
from deathdeck.games import GAMES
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
    player_id: str | None


SEAT = Codec(
    StoredSeat,
    2,
    defaults=dict.fromkeys(("name", "level", "reference", "token_hash")),
    added={
        **dict.fromkeys(("token_salt", "player_id"), Added(2)),
        "brought_reference": Added(2, False),
        "time_outs": Added(2, 0),
    },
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
    host_id: str | None
    former_players: list[str] | None
    rated: bool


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
    added={
        **dict.fromkeys(("away_after", "webhook_events", "host_id", "former_players"), Added(2)),
        "rated": Added(2, False),
    },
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
        *("seat_restored", "seat_returned", "invited", "invitation_declined", "player_erased"),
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


class JudgedChoice(Judgement):
    index: int


class Review(TypedDict):
    ready: bool
    choices: list[JudgedChoice]


REVIEW = Codec(Review)


class Receipt(TypedDict):
    request: str
    answer: NotRequired[tuple[int, int, str]]
    """The checkpoint, the version and the language from which the answer is made again."""
    sealed: NotRequired[str]
    """Or the answer itself, encrypted. With both, only the answer's secrets are sealed."""


class _ReceiptCodec(Codec[Receipt]):
    def pack(self, value: Receipt) -> tuple[int, dict[str, Any]]:
        needs, stored = super().pack(value)
        return 2 if "answer" in value and "sealed" in value else needs, stored


RECEIPT = _ReceiptCodec(Receipt, 2)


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


# Players

PlayerKind = Literal["person", "program"]


class Device(TypedDict):
    hash: str
    created_at: int
    seen_at: int


class Profile(TypedDict):
    id: str
    app: str | None
    name: str
    kind: PlayerKind
    reference: str | None
    public: bool
    """Made with a publishable key, whose limits then apply to it."""
    created_at: int
    seen_at: int
    devices: list[Device]
    link_code_hash: str | None
    salt: str
    """It signs the tickets that a secret key gets for this player."""


PROFILE = Codec(Profile)


class Pointer(TypedDict):
    """What a reference or a link code leads to."""

    player_id: str


POINTER = Codec(Pointer)


class PlayerEvent(TypedDict):
    type: str
    match_id: str


PLAYER_EVENT = Codec(PlayerEvent)


class ListedSeat(TypedDict):
    seat: int
    kind: SeatKind
    name: str | None
    level: str | None
    player_id: str | None
    total: int
    resigned: bool


class Listed(TypedDict):
    """What a player's list shows of a match. It is stored without players' names."""

    game: str
    status: str
    rated: bool
    changed_at: int
    seats: list[ListedSeat]
    winners: list[int]


class ListEntry(TypedDict):
    version: int
    ending: Listed | None
    """While the match is live, the match itself is read."""


LIST_ENTRY = Codec(ListEntry)


class Notice(TypedDict):
    """One player's part of a fact."""

    player_id: str
    facets: list[str]
    """With none, the match leaves the player's list."""
    events: list[str]


class Placing(TypedDict):
    """A seat at the end of a rated match. With no player and no level, its player was erased."""

    player_id: str | None
    level: str | None
    rank: int
    won: bool


class Fact(ListEntry):
    """What one version of a match means for its players."""

    listing: str
    app: str | None
    notices: list[Notice]
    placings: list[Placing]


FACT = Codec(Fact)


class Skill(TypedDict):
    kind: PlayerKind
    mu: float
    sigma: float
    matches: int
    wins: int


SKILL = Codec(Skill)


# Quick play

SeekStatus = Literal["waiting", "matched", "cancelled", "expired"]


class Terms(TypedDict):
    """What seeks must agree on."""

    game: str
    seats: int
    options: Options
    rated: bool
    turn_seconds: int
    kind: PlayerKind


class Seek(TypedDict):
    id: str
    app: str | None
    player_id: str
    terms: Terms
    rating: int
    created_at: int
    expires_at: int
    bots_at: int | None
    bot_level: str
    status: SeekStatus
    match_id: str | None


SEEK = Codec(Seek)


class Pairing(TypedDict):
    match_id: str
    app: str | None
    terms: Terms
    seats: list[str | None]
    """Each seat's player, or `None` for a bot."""
    bot_level: str


PAIRING = Codec(Pairing)


# Jobs


class MatchJob(TypedDict):
    """A turn or a hint."""

    match_id: str
    version: int
    app: str | None
    job: str
    candidates: NotRequired[bool]


MATCH_JOB = Codec(MatchJob, 2, added={"candidates": Added(2, False)})


class BotMoveJob(TypedDict):
    view: SeatView
    level: str
    seed: str | None
    app: str | None
    job: str
    candidates: NotRequired[bool]


class _BotMoveCodec(Codec[BotMoveJob]):
    def pack(self, value: BotMoveJob) -> tuple[int, dict[str, Any]]:
        needs, stored = super().pack(value)
        house_rules = GAMES[value["view"]["game"]].house_rules
        return needs if house_rules.isdisjoint(value["view"]["options"]) else 2, stored


BOT_MOVE_JOB = _BotMoveCodec(BotMoveJob, 2, added={"candidates": Added(2, False)})


class ReviewJob(TypedDict):
    match_id: str
    app: str | None
    deal: int
    seat: int
    judged: int
    """How many choices the slices before this one have judged."""


REVIEW_JOB = Codec(ReviewJob)


class Advice(TypedDict):
    move: Move | None
    """None while the bot thinks."""
    candidates: NotRequired[list[Candidate]]


ADVICE_GIVEN = Codec(Advice)
