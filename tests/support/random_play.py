"""Seeded random play through the engine's public interface."""

import random

from deathdeck import Match
from tests.support.client import some_move

SETUPS = [
    *(("death-joker", seats, {}) for seats in range(2, 9)),
    ("death-joker", 2, {"decks": 8, "knock_limit": 4}),
    ("death-joker", 5, {"decks": 2, "knock_limit": 1}),
    ("triple-death", 4, {}),
    ("triple-death", 4, {"knock_limit": 3}),
    ("life-after-death", 4, {}),
    ("life-after-death", 4, {"discard": "chosen"}),
]


def usual_move(match, rng):
    return match.turn, some_move({"you": {"legal_moves": match.legal_moves(match.turn)}}, rng)


def wild_move(match, rng):
    """Also misses knocks, and now and then lays down, in or out of turn."""
    seat = rng.randrange(match.seats)
    if rng.random() < 0.01 and {"type": "lay_down"} in match.legal_moves(seat):
        return seat, {"type": "lay_down"}
    moves = [move for move in match.legal_moves(match.turn) if move["type"] != "lay_down"]
    return match.turn, rng.choice(moves)


def states(game, seats, options, seed, choose=wild_move):
    """One deal. Yields the match, and the events that led there, after the deal and each move."""
    match, rng = Match(game, seats, options, seed=str(seed)), random.Random(seed)
    yield match, match.deal()
    while match.status == "playing":
        yield match, match.play(*choose(match, rng))
