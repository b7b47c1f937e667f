"""The plain JSON that goes in and out of the engine. The contract describes every field."""

from typing import Literal, NotRequired, TypedDict, final

MoveType = Literal["play", "draw", "take", "knock", "pass", "lay_down", "discard"]
Status = Literal["waiting", "playing", "between_deals", "finished"]
Knock = Literal["none", "knocked", "missed"]


# Moves. `@final` lets a type checker narrow a union by `"card" in move`, as well as by "type".


@final
class PlayMove(TypedDict):
    """The Joker games need a `pile`. There an Eight names a `suit`, and a Ten may `reverse`."""

    type: Literal["play"]
    card: str
    pile: NotRequired[int]
    suit: NotRequired[str]
    reverse: NotRequired[bool]


@final
class DiscardMove(TypedDict):
    type: Literal["discard"]
    card: str


@final
class TakeMove(TypedDict):
    type: Literal["take"]
    pile: int


@final
class SimpleMove(TypedDict):
    type: Literal["draw", "knock", "pass", "lay_down"]


Move = PlayMove | DiscardMove | TakeMove | SimpleMove


# Options


class CardPoints(TypedDict, total=False):
    ace: int
    two: int
    court: int
    joker: int


class Bonuses(TypedDict, total=False):
    four_of_a_kind: int
    straight_flush: int
    three_of_a_kind: int
    straight: int
    flush: int
    two_pairs: int
    pair: int


class Options(TypedDict, total=False):
    max_deals: int
    target_score: int
    decks: int
    knock_limit: int
    discard: Literal["blind", "chosen"]
    hand_size: int
    piles: int
    refill: bool
    card_points: CardPoints
    bonuses: Bonuses


# Tables and positions


class Pile(TypedDict):
    cards: list[str]
    suit: str | None
    penalty: int
    penalty_from: int | None
    dead: bool


class PilesTable(TypedDict):
    kind: Literal["piles"]
    turn: int
    direction: int
    skip: int
    piles: list[Pile]
    open: list[int]
    cover: int | None
    knocks: list[Knock]
    idle_turns: int


class PlayedCard(TypedDict):
    seat: int
    card: str


class TricksTable(TypedDict):
    kind: Literal["tricks"]
    turn: int
    discards: list[PlayedCard]
    trick: list[PlayedCard]
    won: list[list[list[str]]]


Table = PilesTable | TricksTable


class Position(TypedDict):
    options: NotRequired[Options]
    hands: list[list[str]]
    stock: list[str]
    table: Table


# Scores


class ScoreItem(TypedDict):
    cards: list[str]
    points: int
    bonus: NotRequired[int]
    combination: NotRequired[str | None]


class SeatScore(TypedDict):
    seat: int
    points: int
    items: list[ScoreItem]


class DealScore(TypedDict):
    points: list[int]
    changes: list[int]
    breakdown: list[SeatScore]


class Score(DealScore):
    """A deal's score. These fields are added when the totals or the deal's number are given."""

    totals: NotRequired[list[int]]
    finished: NotRequired[bool]
    winners: NotRequired[list[int]]


class Result(DealScore):
    reason: str
    seat: int | None


# Events


class BaseEvent(TypedDict, total=False):
    """The fields that any event gains when the API sends it."""

    version: int
    text: str


@final
class SeatEvent(BaseEvent):
    type: Literal[
        "turn_started",
        "resigned",
        "skipped",
        "knocked",
        "knock_missed",
        "passed",
        "hands_passed",
        "went_out",
        "laid_down",
        "judgement_day",
    ]
    seat: int


@final
class DealStarted(BaseEvent):
    type: Literal["deal_started"]
    seat: int
    deal: int


@final
class CardsReceived(BaseEvent):
    """Only the seat itself sees `cards`."""

    type: Literal["dealt", "drew", "hand_received"]
    seat: int
    count: int
    cards: NotRequired[list[str]]


@final
class Played(BaseEvent):
    type: Literal["played"]
    seat: int
    card: str
    pile: NotRequired[int]
    suit: NotRequired[str]
    reverse: NotRequired[bool]


@final
class DealEnded(BaseEvent):
    """The referee has no match, so it gives no `deal` and no `totals`."""

    type: Literal["deal_ended"]
    seat: int | None
    result: Result
    deal: NotRequired[int]
    totals: NotRequired[list[int]]


@final
class MatchEnded(BaseEvent):
    type: Literal["match_ended"]
    seat: None
    winners: list[int]


@final
class TurnedUp(BaseEvent):
    type: Literal["turned_up"]
    seat: None
    pile: int
    card: str


@final
class PenaltyRaised(BaseEvent):
    type: Literal["penalty_raised"]
    seat: int
    pile: int
    penalty: int


@final
class PenaltyTaken(BaseEvent):
    """Only the seat itself sees `cards`."""

    type: Literal["took"]
    seat: int
    pile: int
    count: int
    cards: NotRequired[list[str]]


@final
class Reversed(BaseEvent):
    type: Literal["reversed"]
    seat: int
    direction: int


@final
class PileEvent(BaseEvent):
    type: Literal["pile_killed", "left_bare"]
    seat: int
    pile: int


@final
class StockRefilled(BaseEvent):
    type: Literal["stock_refilled"]
    seat: int
    count: int
    rule: NotRequired[str]


@final
class Discarded(BaseEvent):
    type: Literal["discarded"]
    seat: int
    card: str


@final
class TrickWon(BaseEvent):
    type: Literal["trick_won"]
    seat: int
    cards: list[str]
    points: int
    bonus: int
    combination: str | None


Event = (
    SeatEvent
    | DealStarted
    | CardsReceived
    | Played
    | DealEnded
    | MatchEnded
    | TurnedUp
    | PenaltyRaised
    | PenaltyTaken
    | Reversed
    | PileEvent
    | StockRefilled
    | Discarded
    | TrickWon
)


# Views


class Standing(TypedDict):
    """What everyone knows of a seat."""

    seat: int
    hand_count: int
    total: int
    resigned: bool
    trick_points: NotRequired[int]


class You(TypedDict):
    seat: int
    hand: list[str]
    legal_moves: list[Move]


class _Seen(TypedDict):
    game: str
    status: Status
    options: Options
    deal: int
    dealer: int | None
    seats: list[Standing]
    table: Table | None
    stock_count: int
    last_result: Result | None
    winners: list[int]


class View(_Seen):
    """What a seat or a spectator may know of a match."""

    you: You | None


class SeatView(_Seen):
    you: You


# The referee's verdicts


class Allowed(TypedDict):
    legal: Literal[True]
    position: Position
    events: list[Event]
    result: Result | None


class Refused(TypedDict):
    legal: Literal[False]
    reason: str
    rule: str
    detail: str


Verdict = Allowed | Refused
