"""Samples the other hands and styles, and tries each card against them."""

from random import Random

from deathdeck.bots.interface import Appraisal, Budget
from deathdeck.bots.meter import Meter
from deathdeck.bots.network import load_network
from deathdeck.bots.tricks.beliefs import infer_beliefs
from deathdeck.bots.tricks.search import Search
from deathdeck.bots.tricks.stakes import caution_for
from deathdeck.games.tricks.score import VALUES
from deathdeck.moves import move_card
from deathdeck.types import Event, SeatView

_SAMPLES = 100


def search(view: SeatView, events: list[Event], random: Random, meter: Meter) -> int:
    beliefs = infer_beliefs(view, events)
    # The lowest card is the one to discard, if there is no time to know better.
    moves = sorted(beliefs.table.legal_moves(beliefs.me), key=lambda move: VALUES[move_card(move)])
    return Search(beliefs, load_network("tricks"), caution_for(view), random, meter).best(moves)


def appraise(view: SeatView, events: list[Event], random: Random) -> Appraisal:
    beliefs = infer_beliefs(view, events)
    moves = beliefs.table.legal_moves(beliefs.me)
    trials = Search(beliefs, load_network("tricks"), 0.0, random, Meter(Budget()))
    static_values = {move: trials.static_value(move) for move in moves}
    values: dict[int, list[float]] = {move: [] for move in moves}
    for _ in range(_SAMPLES):
        trials.sample_values(moves, static_values, values)
    return Appraisal("tricks", values)
