"""Each refusal has its own reason, and each impossible position its own complaint."""

import pytest

from deathdeck import InvalidInput, referee
from deathdeck.games import REFUSALS
from tests.support.positions import pile, piles, play, tricks

DRAW, PASS, KNOCK = {"type": "draw"}, {"type": "pass"}, {"type": "knock"}
HAND = "5H 6D 8C 9C TH 2C 4S XX"
USUAL = piles(HAND, "6C")
DEAD = pile("XX", dead=True)
TRICK = tricks("2H", "9C", "QH", "7D")


def owing(top, penalty, by=1, third="QD"):
    return piles(HAND, "6C", on=(pile(top, penalty=penalty, penalty_from=by), "3H", third))


REFUSED = {
    "not_your_turn": ("G1", piles("5H", HAND, turn=1), play("5H", 0)),
    "card_not_held": ("G1", USUAL, play("6H", 0)),
    "not_in_this_game": ("G1", USUAL, {"type": "discard", "card": "5H"}),
    "card_required": ("G1", USUAL, {"type": "play", "pile": 0}),
    "unexpected_field": ("G1", piles("9C 9C", "6C"), DRAW | {"pile": 0}),
    "pile_required": ("D3", USUAL, play("5H")),
    "no_such_pile": ("D3", USUAL, play("5H", 3)),
    "pile_served": ("D3", piles(HAND, "6C", open=[1, 2]), play("5H", 0)),
    "no_match": ("D3", USUAL, play("9C", 0)),
    "must_play": ("D4", USUAL, DRAW),
    "must_draw": ("D4", piles("9C", "6C"), PASS),
    "stock_empty": ("D5", piles("9C", "6C", stock=""), DRAW),
    "must_answer_penalty": ("D6", owing("2H", 2), play("5H", 1)),
    "no_penalty": ("D6", USUAL, {"type": "take", "pile": 0}),
    "needs_two": ("D7", owing("2H", 2), play("8C", 0, suit="S")),
    "needs_four": ("D8", owing("4S", 4), play("2C", 0)),
    "needs_joker": ("D8", owing("4S", 16), play("4S", 0)),
    "pile_dead": ("D9", piles(HAND, "6C", on=(DEAD, "3S", "QD")), play("5H", 0)),
    "joker_needs_four": ("D9", USUAL, play("XX", 0)),
    "own_four": ("D9", owing("4S", 4, by=0), play("XX", 0)),
    "no_kills_left": ("D9", owing("4S", 4, third=DEAD), play("XX", 0)),
    "suit_required": ("D10", USUAL, play("8C", 0)),
    "suit_not_allowed": ("D10", USUAL, play("5H", 0, suit="S")),
    "wrong_suit": ("D10", piles(HAND, "6C", on=(pile("8H", suit="S"), "3S", "QD")), play("5H", 0)),
    "reverse_not_allowed": ("D11", USUAL, play("5H", 0, reverse=True)),
    "must_cover": ("D12", piles(HAND, "6C", on=("JH", "3S", "QD"), cover=0), play("6D", 2)),
    "must_knock_or_pass": ("D14", piles("5H", "6C", open=[]), play("5H", 0)),
    "already_knocked": ("D14", piles("5H", "6C", knocks=["knocked", "none"]), KNOCK),
    "too_many_cards": ("D14", USUAL, KNOCK),
    "nothing_to_knock_with": ("D14", piles("", "6C"), KNOCK),
    "too_early_to_knock": ("D14", piles("5H", "6C"), KNOCK),
    "needs_two_jokers": ("D16", USUAL, {"type": "lay_down"}),
    "must_discard": ("L3", tricks("2H", "9C", "QH", "7D", discards=""), play("2H")),
    "discarding_over": ("L3", TRICK, {"type": "discard", "card": "2H"}),
}


def game_of(position):
    return "death-joker" if position["table"]["kind"] == "piles" else "life-after-death"


@pytest.mark.parametrize("reason", REFUSED)
def test_a_refusal_names_its_reason_and_rule(reason):
    rule, position, move = REFUSED[reason]
    verdict = referee.validate(game_of(position), position, move, seat=0)
    assert (verdict["legal"], verdict["reason"], verdict["rule"]) == (False, reason, rule)


def test_every_reason_has_an_example():
    of_matches = {
        "deal_over",
        "deal_in_progress",
        "match_over",
        "already_resigned",
    }  # in test_match.py
    assert set(REFUSED) | of_matches == set(REFUSALS)


def with_pile(first, **table):
    return piles("5H", "6C", on=(first, "3S", "QD"), **table)


@pytest.mark.parametrize(
    ("position", "pointer", "cause"),
    [
        (piles("5H 5H", "5H"), "/hands/1/0", "Too many copies of 5H"),
        (piles("XX XX", "6C", stock="XX"), "/stock/0", "Too many copies of XX"),
        (piles("5H", "1C"), "/hands/1/0", "Not a card"),
        (piles("5H"), "/hands", "2 to 8 seats"),
        (piles("5H", "6C", turn=2), "/table/turn", "No such seat"),
        (piles("5H", "6C", direction=0), "/table/direction", "1 or -1"),
        (piles("5H", "6C", on=("7H", "3S")), "/table/piles", "3 entries"),
        (piles("5H", "6C", on=(DEAD, DEAD, "QD")), "/table/piles", "can be dead"),
        (piles("5H", "6C", open=[0, 3]), "/table/open/1", "No such pile"),
        (piles("5H", "6C", open=[0, 0]), "/table/open", "twice"),
        (piles(HAND, "6C", open=[]), "/table/open", "no move"),
        (piles("5H", "6C", cover=0), "/table/cover", "Jack or a King"),
        (piles("5H", "6C", knocks=["none"]), "/table/knocks", "2 entries"),
        (piles("5H", "6C", idle_turns=2), "/table/idle_turns", "0 to 1"),
        (with_pile("JC", cover=0, stock=""), "/table/cover", "left bare"),
        (with_pile(DEAD, open=[0]), "/table/open", "dead pile"),
        (with_pile(""), "/table/piles/0/cards", "top card"),
        (with_pile("XX"), "/table/piles/0/dead", "Joker on top"),
        (with_pile(pile("7H", suit="S")), "/table/piles/0/suit", "Only an Eight"),
        (with_pile(pile("7H", penalty=2, penalty_from=1)), "/table/piles/0/penalty", "Only a Two"),
        (with_pile(pile("2H", penalty=3, penalty_from=1)), "/table/piles/0/penalty", "even"),
        (with_pile(pile("4S", penalty=8, penalty_from=1)), "/table/piles/0/penalty", "4 or 16"),
        (with_pile(pile("2H", penalty=2)), "/table/piles/0/penalty_from", "Must be a seat"),
        (piles("5H", "6C") | {"options": {"discard": "blind"}}, "/options/discard", "no such"),
        (tricks("KH", "9C", "QH", "7D"), "/hands/0/0", "has no KH"),
        (tricks("3C", "9C", "QH", "7D"), "/table/discards/0/card", "Too many copies"),
        (tricks("", "9C", "QH", "7D"), "/table/turn", "no card"),
        (tricks("2H", "9C", "QH", "7D", discards="3C"), "/table/discards", "in order"),
        (
            tricks("2H", "9C", "QH", "7D", trick=[{"seat": 1, "card": "4C"}]),
            "/table/trick",
            "in order",
        ),
    ],
)
def test_an_impossible_position_names_the_place_and_the_cause(position, pointer, cause):
    with pytest.raises(InvalidInput, match=cause) as refused:
        referee.legal_moves(game_of(position), position)
    assert refused.value.pointer == "/position" + pointer
