"""Moves, positions, results and events: what the referee and matches have in common."""

from typing import Any

from marshmallow import ValidationError, fields

from deathdeck.bots import LEVELS
from deathdeck.moves import TYPES
from deathdeck.options import DECKS, DISCARD, KNOCK_LIMIT, MAX_DEALS, TARGET_POINTS
from deathdeck.piles.state import KNOCK_NAMES
from deathdeck_service.api.schemas.fields import (
    MAX_INT,
    Answer,
    Card,
    Flag,
    Request,
    Suit,
    cards,
    choice,
    many,
    nullable,
    one,
    optional,
    required,
    sometimes,
    text,
    whole,
)
from deathdeck_service.api.schemas.glossary import ABOUT_EVENTS


class Move(Request):
    """One move. Fields that do not apply are left out."""

    type = required(choice(TYPES), "`discard` is for Life after Death, which also has `play`.")
    card = optional(
        Card(),
        "Rank (`A23456789TJQK`) and suit (`CDHS`), or `XX` for a Joker. In a request any card may "
        "also be written as `10h`, `0H`, `10♥`, `♥10` or `joker`.",
    )
    pile = optional(whole(-MAX_INT, MAX_INT), "The pile to play on or to take from, from 0.")
    suit = optional(Suit(), "The suit that an Eight names: `C`, `D`, `H` or `S`.")
    reverse = optional(Flag(), "Whether a Ten reverses the direction of play.")


class Options(Request):
    """The options of a game. `GET /v1/games` lists which game takes which, and the defaults."""

    max_deals = optional(whole(1, MAX_DEALS), "The match ends after this many deals (G3).")
    target_score = optional(
        whole(1, TARGET_POINTS.maximum), "The total, or the marks, that end the match (D18, L9)."
    )
    decks = optional(whole(DECKS.minimum, DECKS.maximum), "Death Joker's decks (D1).")
    knock_limit = optional(
        whole(KNOCK_LIMIT.minimum, KNOCK_LIMIT.maximum), "The most cards to knock with (D14)."
    )
    discard = optional(choice(DISCARD.choices), "How Life after Death's discards are made (L3).")


class Pile(Request):
    """One pile of a Joker game."""

    cards = required(cards(), "The top card is last.")
    suit = nullable(Suit(), "The suit named by an Eight on top.")
    penalty = required(whole(), "Cards owed on this pile.")
    penalty_from = nullable(whole(), "The seat that last raised the penalty.")
    dead = required(Flag(), "Killed by a Joker. It keeps its cards until T4 empties it.")


class PilesTable(Request):
    """What everyone knows in Death Joker and Triple Death."""

    kind = required(choice(["piles"]), "The family of games.")
    turn = required(whole(), "The seat on turn.")
    direction = required(whole(-1, 1), "1 or -1.")
    skip = required(
        whole(),
        "How far this turn's Aces have moved the marker of D13. The next seat is "
        "`(turn + skip + direction) mod seats`.",
    )
    piles = required(many(Pile, 5), "Three piles, or five in Triple Death.")
    open = required(
        many(whole(), 5),
        "The piles still to be served or answered. Empty while the seat chooses whether to knock.",
    )
    cover = nullable(whole(), "The open pile whose Jack or King must be covered now.")
    knocks = required(many(choice(KNOCK_NAMES), 8), "Each seat's knock (D14).")
    idle_turns = required(whole(), "Turns in a row that ended with every live pile open (D5).")


class PlayedCard(Request):
    """A card and the seat that put it down."""

    seat = required(whole(), "The seat.")
    card = required(Card(), "The card.")


class TricksTable(Request):
    """What everyone knows in Life after Death."""

    kind = required(choice(["tricks"]), "The family of games.")
    turn = required(whole(), "The seat on turn.")
    discards = required(many(PlayedCard, 4), "In order. With fewer than four, seats still discard.")
    trick = required(many(PlayedCard, 3), "The trick so far, in order.")
    won = required(many(many(cards(), 42), 4), "Each seat's tricks.")


TABLES = {"piles": PilesTable(), "tricks": TricksTable()}


class Table(fields.Field[Any]):
    """The contract's one union."""

    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> Any:
        if not isinstance(value, dict):
            raise ValidationError("Must be an object.")
        if value.get("kind") not in list(TABLES):
            raise ValidationError({"kind": ["Must be one of: piles, tricks."]})
        return TABLES[value["kind"]].load(value)


class Position(Request):
    """One deal with every card known. Cards that it leaves out are out of play."""

    options = optional(one(Options), "The options in force.")
    hands = required(many(cards(), 8), "Each seat's cards.")
    stock = required(cards(), "The top card is first.")
    table = required(Table(), "What everyone knows.")


class ScoreItem(Answer):
    """A card left in a hand, or a trick."""

    cards = required(many(Card()), "The card, or the cards of the trick.")
    points = required(whole(), "What they count, with any bonus.")
    bonus = sometimes(whole(), "A trick's bonus (L7).")
    combination = optional(
        text(),
        "A trick's combination, if any: `four_of_a_kind`, `straight_flush`, `three_of_a_kind`, "
        "`straight`, `flush`, `two_pairs` or `pair`.",
    )


class SeatScore(Answer):
    """One seat's points, itemised."""

    seat = required(whole(), "The seat.")
    points = required(whole(), "The sum of the items.")
    items = required(many(ScoreItem), "Its cards or its tricks.")


class Score(Answer):
    """The count of one deal."""

    points = required(many(whole()), "Each seat's points in the deal.")
    changes = required(many(whole()), "What is added to each seat's match total.")
    breakdown = required(many(SeatScore), "Where the points come from.")


class Result(Score):
    """How a deal ended, and its count."""

    reason = required(text(), "`went_out`, `blocked`, `laid_down` or `played_out`.")
    seat = nullable(whole(), "Who went out or laid down.")


class Event(Answer):
    """Something that happened. Ignore types that you do not know."""

    version = required(whole(), "The version that it belongs to; 0 from the referee.")
    type = required(text(), ABOUT_EVENTS)
    seat = nullable(whole(), "The seat that acted or was affected.")
    text = required(fields.String(), "A sentence for players. It can hold names: show it as text.")
    card = sometimes(Card(), "A card that everyone sees.")
    cards = sometimes(many(Card()), "A trick that was won, or cards that only this seat sees.")
    count = sometimes(whole(), "How many cards moved.")
    pile = sometimes(whole(), "The pile.")
    suit = sometimes(Suit(), "The suit that an Eight named.")
    reverse = sometimes(Flag(), "Present if a Ten reversed the direction.")
    direction = sometimes(whole(), "The new direction.")
    penalty = sometimes(whole(), "The pile's new penalty.")
    points = sometimes(whole(), "What a trick is worth, with its bonus.")
    bonus = sometimes(whole(), "A trick's bonus.")
    combination = optional(fields.String(), "A trick's combination, if any.")
    deal = sometimes(whole(), "The number of the deal, from 1.")
    result = sometimes(one(Result), "The result of the deal.")
    totals = sometimes(many(whole()), "The match totals after the deal.")
    winners = sometimes(many(whole()), "The seats that won the match.")
    name = optional(fields.String(), "The name of whoever joined or left.")
    level = sometimes(fields.String(), "The level of a bot that took a seat.")
    rematch_id = sometimes(fields.String(), "The id of the new match.")


def level() -> fields.Field[Any]:
    return optional(choice(LEVELS), "The bot's level; `medium` by default.")


def seed(purpose: str) -> fields.Field[Any]:
    return optional(text(256), purpose)


def seat_number(description: str) -> fields.Field[Any]:
    return optional(whole(0, 7), description)
