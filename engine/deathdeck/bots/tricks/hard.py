"""Samples the other hands and styles, and tries each card against them."""

from random import Random

from deathdeck.bots.interface import Appraisal, Budget
from deathdeck.bots.meter import Meter
from deathdeck.bots.network import shipped
from deathdeck.bots.tricks.beliefs import Beliefs
from deathdeck.bots.tricks.medium import at_a_glance
from deathdeck.bots.tricks.search import Search
from deathdeck.bots.tricks.stakes import caution_for
from deathdeck.types import Event, SeatView

_SAMPLES = 250


def search(view: SeatView, events: list[Event], random: Random, meter: Meter) -> int:
    beliefs = Beliefs(view, events)
    deal = beliefs.table
    hand, moves = deal.hand(beliefs.me), deal.legal_moves(beliefs.me)
    fallback = moves[hand.index(at_a_glance(hand, deal.trick, deal.paid, deal.discarding()))]
    return Search(beliefs, shipped("tricks"), caution_for(view), random, meter).best(
        moves, fallback
    )


def appraise(view: SeatView, events: list[Event], random: Random) -> Appraisal:
    beliefs = Beliefs(view, events)
    moves = beliefs.table.legal_moves(beliefs.me)
    trials = Search(beliefs, shipped("tricks"), 0.0, random, Meter(Budget()))
    worths: dict[int, list[float]] = {move: [] for move in moves}
    for _ in range(_SAMPLES):
        trials.try_each(moves, worths)
    return Appraisal("tricks", worths)
