"""A rule of thumb that judges one card at a time, from the view alone."""

from random import Random

from deathdeck.bots.tricks.heuristics import greedy_choice, lowest
from deathdeck.cards import CARDS
from deathdeck.games.tricks.score import Payouts, payouts
from deathdeck.types import Move, SeatView


def medium_choice(hand: list[int], played: list[int], paid: Payouts, discarding: bool) -> int:
    return (
        lowest(hand)
        if discarding
        else greedy_choice(hand, played, paid, threats_per_seat=1, spending=5.0)
    )


def choose(view: SeatView, random: Random) -> Move:
    table, moves = view["table"], view["you"]["legal_moves"]
    assert table is not None
    assert table["kind"] == "tricks"
    hand = [CARDS[move["card"]] for move in moves if "card" in move]
    played = [CARDS[play["card"]] for play in table["trick"]]
    return moves[
        hand.index(
            medium_choice(hand, played, payouts(view["options"]), moves[0]["type"] == "discard")
        )
    ]
