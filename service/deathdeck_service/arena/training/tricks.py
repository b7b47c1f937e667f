"""Plays a deal of Life after Death to learn from, with some seats that go by rules of thumb."""

from random import Random

from deathdeck import Event, Options
from deathdeck.bots.network import mix, sigmoid
from deathdeck.bots.tricks.beliefs import Beliefs
from deathdeck.bots.tricks.features import FeatureEncoder
from deathdeck.bots.tricks.habits import HabitTracker
from deathdeck.bots.tricks.heuristics import GREEDY, RANDOM, TRAIT_STYLES, style_choice
from deathdeck.bots.tricks.medium import medium_choice
from deathdeck.bots.tricks.search import outcome_values
from deathdeck.games.tricks.score import SEATS
from deathdeck.games.tricks.setup import deal_tricks
from deathdeck.games.tricks.state import PLAY
from deathdeck_service.arena.training.trajectories import (
    EXPLORATION,
    PAST_SHARE,
    Episode,
    Query,
    Trajectory,
)

_CAUTION = 0.15
_LEARNER, _PAST, _MEDIUM = -10, -11, -12
"""Beside the styles of `heuristics.py`."""


def _styles(random: Random) -> list[int]:
    def any_style() -> int:
        return random.choice([_MEDIUM, GREEDY, RANDOM, *random.sample(TRAIT_STYLES, 4)])

    def a_network() -> int:
        return _PAST if random.random() < PAST_SHARE else _LEARNER

    uniform = random.random()
    if uniform < 0.3:
        return [_LEARNER, *[any_style()] * (SEATS - 1)]
    mixed = uniform < 0.5
    others = (any_style() if mixed and random.random() < 0.5 else a_network() for _ in range(3))
    return [_LEARNER, *others]


def play_tricks(random: Random) -> Episode:
    options: Options = {"bonuses": {"pair": 0}} if random.random() < 0.04 else {}
    deal, styles = (
        deal_tricks(options, random.randrange(SEATS), random.randbytes(32)),
        _styles(random),
    )
    tracker, trajectories = HabitTracker([len(hand) for hand in deal.hands]), list[Trajectory]()
    positions: dict[int, list[bytes]] = {n: [] for n in range(SEATS) if styles[n] == _LEARNER}

    def encoder_for(seat: int) -> FeatureEncoder:
        return FeatureEncoder(Beliefs(deal, seat, len(deal.stock), tracker.habits))

    while not deal.ending:
        seat, hand, style = deal.turn, deal.hands[deal.turn], styles[deal.turn]
        for learner in positions if not deal.trick and len(hand) > 1 else ():
            encoder = encoder_for(learner)
            positions[learner].append(bytes(encoder.fixed_features + encoder.now()))
        if len(hand) == 1:
            card = hand[0]
        elif style == _MEDIUM:
            card = medium_choice(hand, deal.trick, deal.paid, False)
        elif style not in (_LEARNER, _PAST):
            card = style_choice(style, random.sample(hand, len(hand)), deal.trick, deal.paid)
        else:
            encoder = encoder_for(seat)
            rows = [bytes(encoder.fixed_features + encoder.after(card)) for card in hand]
            outputs = yield Query(style == _PAST, rows)
            values = [mix(win, safe, _CAUTION) for win, safe, _ in outputs]
            place = values.index(max(values))
            if style == _LEARNER:
                if random.random() < 2 * EXPLORATION:
                    trajectories.append(Trajectory(positions[seat], outputs[place]))
                    positions[seat], place = [], random.randrange(len(hand))
                positions[seat].append(rows[place])
            card = hand[place]
        events = deal.events = list[Event]()
        deal.apply(seat, PLAY + card)
        tracker.see(events)
    points = deal.score()["points"]
    for seat, passed in positions.items():
        lead = points[seat] - max(points[:seat] + points[seat + 1 :])
        trajectories.append(Trajectory(passed, [*outcome_values(points, seat), sigmoid(lead / 40)]))
    return trajectories
