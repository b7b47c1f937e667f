"""Plays at random, but always knocks and never lays down."""

from random import Random

from deathdeck.bots.interface import Budget
from deathdeck.reading import Json


def easy(view: Json, events: list[Json], random: Random, budget: Budget) -> Json:
    moves: list[Json] = view["you"]["legal_moves"]
    if {"type": "knock"} in moves:
        return {"type": "knock"}
    return random.choice([move for move in moves if move["type"] != "lay_down"] or moves)
