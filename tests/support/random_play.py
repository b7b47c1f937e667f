"""Seeded random play through the engine's public interface."""

import math
import random

from deathdeck import Match
from deathdeck.types import Bonuses, CardPoints
from tests.support.client import some_move


def house_rules(game, seed):
    """A table with a random mix of them."""
    rng = random.Random(f"{game} {seed}")

    def some_of(names):
        return {name: rng.choice([0, 5, 30, 1000]) for name in rng.sample(names, 3)}

    if game == "life-after-death":
        return game, 4, {"bonuses": some_of(list(Bonuses.__annotations__))}
    options = {"hand_size": rng.randint(3, 30), "refill": rng.random() < 0.7}
    options["card_points"] = some_of(list(CardPoints.__annotations__))
    if game == "triple-death":
        return game, 4, options
    seats, options["piles"] = rng.randint(2, 6), rng.randint(2, 5)
    options["decks"] = math.ceil((seats * options["hand_size"] + options["piles"]) / 52)
    return game, seats, options


SETUPS = [
    *(("death-joker", seats, {}) for seats in (2, 3, 4, 6, 8)),
    ("death-joker", 2, {"decks": 8, "knock_limit": 4}),
    ("death-joker", 5, {"decks": 2, "knock_limit": 1}),
    ("triple-death", 4, {}),
    ("triple-death", 4, {"knock_limit": 3}),
    ("life-after-death", 4, {}),
    ("life-after-death", 4, {"discard": "chosen"}),
    *(house_rules("death-joker", seed) for seed in range(3)),
    house_rules("triple-death", 0),
    house_rules("life-after-death", 0),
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
