"""The plain JSON that goes in and out of the engine. The contract describes every field."""

from typing import Literal, NotRequired, TypedDict

MoveType = Literal["play", "draw", "take", "knock", "pass", "lay_down", "discard"]
Status = Literal["waiting", "playing", "between_deals", "finished"]
Knock = Literal["none", "knocked", "missed"]


class Move(TypedDict):
    type: MoveType
    card: NotRequired[str]
    pile: NotRequired[int]
    suit: NotRequired[str]
    reverse: NotRequired[bool]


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


class Count(TypedDict):
    points: list[int]
    changes: list[int]
    breakdown: list[SeatScore]


class Score(Count):
    """The last three come with the totals so far."""

    totals: NotRequired[list[int]]
    finished: NotRequired[bool]
    winners: NotRequired[list[int]]


class Result(Count):
    reason: str
    seat: int | None


# Events


class EventFacts(TypedDict, total=False):
    card: str
    cards: list[str]
    count: int
    pile: int
    suit: str
    reverse: bool
    direction: int
    penalty: int
    points: int
    bonus: int
    combination: str | None
    rule: str
    deal: int
    result: Result
    totals: list[int]
    winners: list[int]
    # The service adds the rest.
    name: str | None
    level: str
    rematch_id: str
    player_id: str
    version: int
    text: str


class Event(EventFacts):
    type: str
    seat: int | None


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
    """A seat's or a spectator's."""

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


# Records


class RecordedSeat(TypedDict):
    seat: int
    kind: str
    name: str | None
    level: str | None


class RecordedMove(TypedDict):
    seat: int
    move: Move


class RecordedDeal(TypedDict):
    deal: int
    dealer: int
    position: Position
    moves: list[RecordedMove]
    result: Result


class Resignation(TypedDict):
    seat: int
    deal: int
    after_moves: int


class Record(TypedDict):
    format: int
    id: str
    game: str
    options: Options
    seats: list[RecordedSeat]
    practice: bool
    from_position: bool
    commitment: str
    secret: str
    deals: list[RecordedDeal]
    resignations: NotRequired[list[Resignation]]
    totals: list[int]
    winners: list[int]
