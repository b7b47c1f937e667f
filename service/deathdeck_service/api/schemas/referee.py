"""The bodies and answers of the referee."""

from deathdeck_service.api.schemas.fields import (
    Answer,
    Flag,
    Request,
    cards,
    many,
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
    level,
    seat_number,
    seed,
)


class GameOption(Answer):
    """An option that a game takes."""

    name = required(text(), "Its field in `options`.")
    default = nullable(whole(), "A number's default. Null if it depends on the seats (D1).")
    minimum = nullable(whole(), "A number's least value.")
    maximum = nullable(whole(), "A number's greatest value.")
    choices = required(many(text()), "The values of an option that is a word.")
    default_choice = nullable(text(), "The default among `choices`.")


class Rule(Answer):
    """A numbered rule."""

    id = required(text(), "As in a refusal's `rule`.")
    title = required(text(), "A short heading.")
    ruling = nullable(text(), "Our own decision, where the traditional rules leave a gap.")
    text = required(text(), "The traditional rule.")


class Game(Answer):
    """A game, in the language of `Accept-Language`."""

    id = required(text(), "`death-joker`, `triple-death` or `life-after-death`.")
    name = required(text(), "Its name.")
    original_name = required(text(), "Its name in Serbian or Russian.")
    table_kind = required(text(), "The `kind` of its table: `piles` or `tricks`.")
    min_seats = required(whole(), "The fewest seats.")
    max_seats = required(whole(), "The most seats.")
    lowest_wins = required(Flag(), "Whether the lowest total is the best.")
    options = required(many(GameOption), "The options that it takes.")
    bot_levels = required(many(text()), "Weakest first.")
    rules = required(many(Rule), "Every rule that applies to it.")


class GameList(Answer):
    """Every game."""

    games = required(many(Game), "The games.")


class DealRequest(Request):
    """What to deal."""

    seats = optional(whole(2, 8), "By default the fewest that the game takes.")
    dealer = seat_number("By default drawn by lot.")
    options = optional(one(Options), "The game's options.")
    seed = seed("The same seed gives the same deal. By default the deal is random.")


class DealtPosition(Answer):
    """A fresh deal."""

    position = required(one(Position), "The deal, with every card known.")


class LegalMovesRequest(Request):
    """A position, and whose moves are wanted."""

    position = required(one(Position), "The position.")
    seat = seat_number("By default the seat on turn.")


class LegalMoves(Answer):
    """What a seat may do."""

    legal_moves = required(many(Move), "Complete, with no duplicates. Each can be sent as it is.")


class ValidateRequest(LegalMovesRequest):
    """A move to try in a position."""

    move = required(one(Move), "The move.")
    seed = seed("Fixes the shuffle, if the move refills the stock (T4).")


class Verdict(Answer):
    """What a move leads to, or why it is refused."""

    legal = required(Flag(), "Whether the rules allow the move.")
    position = sometimes(one(Position), "If legal: the position after it.")
    events = sometimes(many(Event), "If legal: what happened, with every card shown.")
    result = optional(one(Result), "If legal: the result, or null while the deal goes on.")
    reason = sometimes(text(), "If not: one of the codes listed at `Problem.reason`.")
    rule = sometimes(text(), "If not: the id of the rule broken.")
    detail = sometimes(text(), "If not: a sentence for the player.")


class ScoreRequest(Request):
    """The cards to count: `hands` in the Joker games, `won` in Life after Death."""

    hands = optional(many(cards(), 8), "The cards left in each seat's hand.")
    won = optional(many(many(cards(), 42), 4), "Each seat's tricks.")
    options = optional(one(Options), "`decks` decides how many copies of a card there can be.")


class BotMoveRequest(Request):
    """A position for a bot to move in."""

    position = required(one(Position), "The bot is shown only what the seat on turn can see.")
    level = level()
    seed = seed("The same seed gives the same move, within one release.")


class BotMove(Answer):
    """A bot's choice."""

    move = required(one(Move), "A legal move for the seat on turn.")
