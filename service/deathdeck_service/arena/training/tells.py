"""Counts how often each style of Life after Death makes each kind of play."""

from collections import Counter, defaultdict
from random import Random

from deathdeck import Event
from deathdeck.bots.network import Network
from deathdeck.bots.tricks.habits import CHOICES, HabitTracker
from deathdeck.bots.tricks.heuristics import style_choice
from deathdeck.bots.tricks.styles import NETWORK, SHARES, STYLES, Tells, network_choice
from deathdeck.games.tricks.score import SEATS
from deathdeck.games.tricks.setup import deal_tricks
from deathdeck.games.tricks.state import PLAY

DEALS = 20_000
_MIN_SEEN = 100
"""A rarer kind of play is taken to tell nothing."""
_OUT_OF_STYLE = 0.1
"""The share of plays that are allowed for as slips, so that none rules a style out."""


def watch_deal(network: Network, styles: list[int], random: Random) -> HabitTracker:
    """Play a deal in these styles up to the last trick, in which nobody has a choice."""
    deal = deal_tricks({}, random.randrange(SEATS), random.randbytes(32))
    tracker = HabitTracker([len(hand) for hand in deal.hands])
    while len(hand := deal.hands[deal.turn]) > 1:
        if styles[deal.turn] == NETWORK:
            card = network_choice(network, deal, tracker.habits)
        else:
            shuffled = random.sample(hand, len(hand))
            card = style_choice(styles[deal.turn], shuffled, deal.trick, deal.paid)
        events = deal.events = list[Event]()
        deal.apply(deal.turn, PLAY + card)
        tracker.see(events)
    return tracker


def count_tells(network: Network, deals: int, random: Random) -> Tells:
    made, faced = defaultdict[int, Counter[int]](Counter), defaultdict[int, Counter[int]](Counter)
    for _ in range(deals):
        styles = random.choices(STYLES, SHARES, k=SEATS)
        for style, habits in zip(styles, watch_deal(network, styles, random).habits, strict=True):
            for kind in habits.plays:
                made[kind][style] += 1
                faced[kind // CHOICES][style] += 1

    def ratio(kind: int, style: int) -> float:
        usual = made[kind].total() / faced[kind // CHOICES].total()
        # One more play, made at the usual rate, covers a style that never met the situation.
        own = (made[kind][style] + usual) / (faced[kind // CHOICES][style] + 1)
        return round((1 - _OUT_OF_STYLE) * own / usual + _OUT_OF_STYLE, 2)

    common = sorted(kind for kind in made if made[kind].total() >= _MIN_SEEN)
    return {kind: [ratio(kind, style) for style in STYLES] for kind in common}
