"""Plays a deal of Life after Death to learn from, with some seats that go by rules of thumb."""

from random import Random

from deathdeck import Event, Options
from deathdeck.bots.network import mix, squash
from deathdeck.bots.tricks.beliefs import Beliefs
from deathdeck.bots.tricks.features import Outlook
from deathdeck.bots.tricks.habits import Watcher
from deathdeck.bots.tricks.heuristics import CARELESS, THRIFTY, TRAIT_STYLES, in_style
from deathdeck.bots.tricks.medium import at_a_glance
from deathdeck.bots.tricks.search import prospects
from deathdeck.games.tricks.score import SEATS
from deathdeck.games.tricks.setup import deal_tricks
from deathdeck.games.tricks.state import PLAY
from deathdeck_service.arena.training.runs import EXPLORATION, PAST_SHARE, Playing, Question, Run

_CAUTION = 0.15
_LEARNER, _PAST, _MEDIUM = -10, -11, -12
"""Beside the styles of `heuristics.py`."""


def _styles(random: Random) -> list[int]:
    def any_style() -> int:
        return random.choice([_MEDIUM, THRIFTY, CARELESS, *random.sample(TRAIT_STYLES, 4)])

    def a_network() -> int:
        return _PAST if random.random() < PAST_SHARE else _LEARNER

    lot = random.random()
    if lot < 0.3:
        return [_LEARNER, *[any_style()] * (SEATS - 1)]
    mixed = lot < 0.5
    others = (any_style() if mixed and random.random() < 0.5 else a_network() for _ in range(3))
    return [_LEARNER, *others]


def play_tricks(random: Random) -> Playing:
    options: Options = {"bonuses": {"pair": 0}} if random.random() < 0.04 else {}
    deal, styles = (
        deal_tricks(options, random.randrange(SEATS), random.randbytes(32)),
        _styles(random),
    )
    watcher, runs = Watcher([len(hand) for hand in deal.hands]), list[Run]()
    positions: dict[int, list[bytes]] = {n: [] for n in range(SEATS) if styles[n] == _LEARNER}

    def outlook_of(seat: int) -> Outlook:
        return Outlook(Beliefs(deal, seat, len(deal.stock), watcher.habits))

    while not deal.ending:
        seat, hand, style = deal.turn, deal.hands[deal.turn], styles[deal.turn]
        for learner in positions if not deal.trick and len(hand) > 1 else ():
            outlook = outlook_of(learner)
            positions[learner].append(bytes(outlook.settled + outlook.now()))
        if len(hand) == 1:
            card = hand[0]
        elif style == _MEDIUM:
            card = at_a_glance(hand, deal.trick, deal.paid, False)
        elif style not in (_LEARNER, _PAST):
            card = in_style(style, random.sample(hand, len(hand)), deal.trick, deal.paid)
        else:
            outlook = outlook_of(seat)
            rows = [bytes(outlook.settled + outlook.after(card)) for card in hand]
            outputs = yield Question(style == _PAST, rows)
            worths = [mix(win, safe, _CAUTION) for win, safe, _ in outputs]
            place = worths.index(max(worths))
            if style == _LEARNER:
                if random.random() < 2 * EXPLORATION:
                    runs.append(Run(positions[seat], outputs[place]))
                    positions[seat], place = [], random.randrange(len(hand))
                positions[seat].append(rows[place])
            card = hand[place]
        events = deal.events = list[Event]()
        deal.apply(seat, PLAY + card)
        watcher.see(events)
    points = deal.score()["points"]
    for seat, passed in positions.items():
        lead = points[seat] - max(points[:seat] + points[seat + 1 :])
        runs.append(Run(passed, [*prospects(points, seat), squash(lead / 40)]))
    return runs
