"""Plays at random, but always knocks and never lays down."""

from random import Random

from deathdeck.bots.interface import Budget
from deathdeck.types import Event, Move, SeatView


def easy(view: SeatView, events: list[Event], random: Random, budget: Budget) -> Move:
    moves = view["you"]["legal_moves"]
    if {"type": "knock"} in moves:
        return {"type": "knock"}
    return random.choice([move for move in moves if move["type"] != "lay_down"] or moves)
