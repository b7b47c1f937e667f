"""What is stored of a match, and of the outages that stop its clock."""

from typing import Any, Literal, NotRequired, TypedDict

from deathdeck import Move, Result, Snapshot
from deathdeck.bots.review import Judgement
from deathdeck_service.store.codec import Added, Codec

SeatKind = Literal["player", "bot", "open"]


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
    host_has_token: bool | None


SEAT = Codec(
    StoredSeat,
    2,
    defaults=dict.fromkeys(("name", "level", "reference", "token_hash")),
    added={
        **dict.fromkeys(("token_salt", "player_id", "host_has_token"), Added(2)),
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
    public: bool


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
        "public": Added(2, True),
    },
)


class LogEntry(TypedDict):
    """One version: a checkpoint with the whole `state`, or a move to play again."""

    at: int
    events: list[Any]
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
