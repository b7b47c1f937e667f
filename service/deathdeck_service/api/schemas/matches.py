"""The bodies and answers of matches."""

from marshmallow import fields, validate

from deathdeck.games import GAMES
from deathdeck_service.api.schemas.fields import (
    MAX_INT,
    Answer,
    Card,
    Flag,
    Number,
    Request,
    choice,
    many,
    moment,
    nullable,
    one,
    optional,
    required,
    sometimes,
    text,
    whole,
)
from deathdeck_service.api.schemas.play import (
    Event,
    Move,
    Options,
    Position,
    Result,
    Table,
    level,
    seed,
)

MAX_NAME = 64
MAX_REFERENCE = 128
MAX_WAIT_SECONDS = 30
KINDS = ("player", "bot", "open")
MATCH_STATUSES = ("waiting", "playing", "between_deals", "finished", "abandoned")
HINT_STATUSES = ("ready", "thinking")
_YOUR_OWN = "Your own short string. Only the host, the app's list and webhooks show it."


class NewSeat(Request):
    """Who sits in a seat."""

    kind = required(choice(KINDS), "A player gets a token now; an open seat waits for a join.")
    name = optional(text(MAX_NAME), "Shown to everyone, exactly as sent.")
    level = level()
    reference = optional(text(MAX_REFERENCE), _YOUR_OWN)


class NewMatch(Request):
    """A match to create. It starts as soon as no seat is open."""

    game = required(choice(GAMES), "The game.")
    seats = required(many(NewSeat, 8), "In the order of play.")
    options = optional(one(Options), "The game's options.")
    seed = seed("Fixes every deal. This makes a practice match.")
    position = optional(one(Position), "The first deal. This makes a practice match.")
    auto_deal = optional(Flag(), "Whether each deal follows the last by itself; true by default.")
    turn_seconds = optional(
        whole(1, 7 * 24 * 3600), "The time for a turn, after which the `medium` bot plays it."
    )
    bot_pause_seconds = optional(
        Number(validate=validate.Range(0, 10)), "A pause before each bot move; 0 by default."
    )
    hints = optional(Flag(), "Whether seats may ask for hints; true by default.")
    reference = optional(text(MAX_REFERENCE), _YOUR_OWN)
    webhook_url = optional(text(1024), "Where to send webhooks: a host that the operator allows.")


class SeatIdentity(Answer):
    """Who holds a seat."""

    seat = required(whole(), "Its number, from 0.")
    kind = required(choice(KINDS), "Who plays it.")
    name = nullable(text(), "As it was sent: show it as text.")
    level = nullable(text(), "A bot's level.")


class Seat(SeatIdentity):
    """What everyone knows of a seat."""

    hand_count = required(whole(), "How many cards it holds.")
    total = required(whole(), "Its points in the match, or its marks.")
    trick_points = sometimes(
        whole(), "Life after Death: what its tricks in this deal are worth so far."
    )
    reference = sometimes(text(), "For the host only, if one was set.")


class You(Answer):
    """What only your seat knows."""

    seat = required(whole(), "Your seat.")
    hand = required(many(Card()), "Sorted by suit and then by rank, Jokers last.")
    legal_moves = required(
        many(Move), "All that you may do now. Off turn it can hold `lay_down` (D16)."
    )


class View(Answer):
    """A match as the caller may see it."""

    id = required(text(), "The match's id.")
    game = required(text(), "The game's id.")
    status = required(choice(MATCH_STATUSES), "Where the match stands.")
    version = required(whole(), "Starts at 1, and goes up by one with each change.")
    options = required(one(Options), "The options in force, defaults included.")
    practice = required(Flag(), "Whether its maker can know the cards.")
    auto_deal = required(Flag(), "Whether each deal follows the last by itself.")
    hints = required(Flag(), "Whether seats may ask for hints.")
    deal = required(whole(), "The number of the deal, from 1; 0 while waiting.")
    deal_version = required(
        whole(),
        "The version in which this deal was dealt; 0 while waiting. Read `?after=` one less for "
        "its events.",
    )
    dealer = nullable(whole(), "The seat that dealt.")
    seats = required(many(Seat), "Every seat.")
    table = nullable(Table(), "Null while waiting. After a deal it stays until the next.")
    stock_count = required(whole(), "How many cards the stock has.")
    you = nullable(one(You), "Null for the host and for spectators.")
    last_result = nullable(one(Result), "The result of the latest deal that has ended.")
    winners = required(many(whole()), "Empty until the match is finished.")
    turn_seconds = nullable(whole(), "The time for a turn, if there is a clock.")
    deadline = nullable(moment(), "When the player on turn runs out of time.")
    seconds_left = nullable(Number(), "The same, for a device whose clock is wrong.")
    commitment = required(text(), "The SHA-256 of the secret that fixes every deal.")
    rematch_id = nullable(text(), "The rematch, which the same tokens open.")
    reference = sometimes(text(), "For the host only, if one was set.")
    events = required(many(Event), "Those of this change, or those after `after`.")
    events_through = required(whole(), "If this is below `version`, ask again after it.")


class SeatToken(Answer):
    """The token of one seat."""

    seat = required(whole(), "The seat.")
    token = required(text(), "Sees and plays that seat's hand.")


class CreatedMatch(Answer):
    """A new match and its secrets, which cannot be read again."""

    match = required(one(View), "The spectator's view.")
    seat_tokens = required(many(SeatToken), "One for each seat of kind `player`.")
    host_token = required(text(), "Manages the match, and sees what a spectator sees.")
    watch_token = required(text(), "Only reads.")
    join_code = nullable(text(), "Takes an open seat. Null if there is none.")


class JoinRequest(Request):
    """A code, and who joins with it."""

    join_code = required(text(64), "In any letter case; spaces and dashes are ignored.")
    name = optional(text(MAX_NAME), "Shown to everyone, exactly as sent.")


class SeatGrant(Answer):
    """A seat and its new token."""

    match = required(one(View), "The caller's view.")
    seat = required(whole(), "The seat.")
    seat_token = required(text(), "Sees and plays that seat's hand.")


class BotRequest(Request):
    """Which bot to seat."""

    level = level()


class MoveCheck(Request):
    """A move to try."""

    move = required(one(Move), "The move.")


class MoveRequest(MoveCheck):
    """A move to make."""

    version = optional(whole(0, MAX_INT), "If given, the move is made only at this version.")


class MoveVerdict(Answer):
    """Whether a move would be accepted now."""

    legal = required(Flag(), "Whether the rules allow it.")
    reason = nullable(text(), "If not: one of the codes listed at `Problem.reason`.")
    rule = nullable(text(), "If not: the id of the rule broken.")
    detail = nullable(text(), "If not: a sentence for the player.")


class Scores(Answer):
    """The score sheet of a match."""

    totals = required(many(whole()), "Each seat's points in the match, or its marks.")
    deals = required(many(Result), "The result of each deal that has ended.")
    winners = required(many(whole()), "Empty until the match is finished.")


class Hint(Answer):
    """The `hard` bot's advice."""

    status = required(choice(HINT_STATUSES), "If `thinking`, ask again.")
    version = required(whole(), "The version that the hint is for.")
    move = nullable(one(Move), "Null while thinking.")


class Ticket(Answer):
    """Opens a stream for a browser's `EventSource`."""

    ticket = required(text(), "Send it as `?ticket=`. It can do nothing else.")
    expires_in = required(whole(), "Seconds in which to connect. An open stream outlives it.")


class StreamMessage(Answer):
    """The `data` of one server-sent event."""

    events = required(many(Event), "The events of the version in the message's `id`.")
    view = sometimes(one(View), "On the newest message of a burst.")


class RecordedMove(Answer):
    """A move and who made it."""

    seat = required(whole(), "The seat.")
    move = required(one(Move), "The move.")


class RecordedDeal(Answer):
    """One deal, from its shuffle to its count."""

    deal = required(whole(), "Its number, from 1.")
    dealer = required(whole(), "The seat that dealt.")
    position = required(one(Position), "The cards as dealt.")
    moves = required(many(RecordedMove), "Every move, in order.")
    result = required(one(Result), "How it ended.")


class MatchRecord(Answer):
    """All of a finished match. `deathdeck verify` checks it."""

    format = required(whole(), "The format of the record.")
    id = required(text(), "The match's id.")
    game = required(text(), "The game's id.")
    options = required(one(Options), "The options in force.")
    seats = required(many(SeatIdentity), "Who held each seat at the end.")
    practice = required(Flag(), "Whether its maker could know the cards.")
    from_position = required(Flag(), "Whether its maker, and not the secret, set the first deal.")
    commitment = required(text(), "As every view showed it.")
    secret = required(text(), "32 bytes in hexadecimal.")
    deals = required(many(RecordedDeal), "Every deal.")
    totals = required(many(whole()), "The final totals.")
    winners = required(many(whole()), "The seats that won.")


class MatchSummary(Answer):
    """A line in an app's list of matches."""

    id = required(text(), "The match's id.")
    game = required(text(), "The game's id.")
    status = required(choice(MATCH_STATUSES), "Where the match stands.")
    version = required(whole(), "Its version.")
    reference = nullable(text(), "The app's own string.")
    created_at = required(moment(), "When it was created.")
    changed_at = required(moment(), "When it last changed.")


class MatchList(Answer):
    """One page of an app's matches."""

    matches = required(many(MatchSummary), "Newest first. A page can be short and not be the last.")
    next_cursor = nullable(text(), "The `cursor` of the next page, or null at the end.")


def _version() -> fields.Integer:
    return fields.Integer(validate=validate.Range(0, MAX_INT))


class ViewQuery(Request):
    after = sometimes(_version(), "Fill `events` with those after this version.")
    wait = sometimes(
        fields.Float(validate=validate.Range(0, MAX_WAIT_SECONDS)),
        "Hold the request for up to this many seconds, until there is a newer version.",
    )
    until = sometimes(
        choice(["my_turn"]),
        "For a seat: hold it instead until the seat is on turn, or the match is between deals, "
        "finished or abandoned. `wait` is then 30 by default.",
    )


class StreamQuery(Request):
    after = sometimes(_version(), "Start after this version. `Last-Event-ID` overrides it.")
    language = sometimes(
        text(35), "Overrides `Accept-Language`, which an `EventSource` cannot set."
    )


class ListQuery(Request):
    limit = sometimes(fields.Integer(validate=validate.Range(1, 100)), "20 by default.")
    cursor = sometimes(
        fields.String(validate=validate.Regexp(r"^[0-9]{13}-[a-z0-9]{20}$", error="Not a cursor.")),
        "The `next_cursor` of the page before.",
    )
