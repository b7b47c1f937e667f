"""Tries every card against the same sampled hands, and drops those that are clearly worse."""

from math import sqrt
from random import Random
from typing import Final

from deathdeck.bots.meter import Meter
from deathdeck.bots.network import Network, mix
from deathdeck.bots.tricks.beliefs import Beliefs
from deathdeck.bots.tricks.features import Outlook
from deathdeck.bots.tricks.heuristics import in_style, lowest
from deathdeck.bots.tricks.styles import SHREWD, Styles, shipped_tells, shrewd
from deathdeck.games.tricks.score import SEATS, trick_points
from deathdeck.games.tricks.state import DISCARD, PLAY, TricksDeal
from deathdeck.moves import move_card

_ENDING: Final = 2
"""With no stock and so few cards in hand, the deal is played out instead of judged."""
_ROUND: Final = 16
_CLEARLY: Final = 3.0
"""In standard errors."""
_TRUST: Final = 0.35
"""How much a glance counts beside a long search. They go wrong in different ways."""
_GLANCE_SAMPLES: Final = 15
"""With fewer samples than about this many, the glance decides."""


def prospects(points: list[int], me: int) -> tuple[float, float]:
    """What the network's outputs stand for: a share of the win, and not being last."""
    best, mine = max(points), points[me]
    return (1.0 / points.count(best) if mine == best else 0.0), float(mine > min(points))


class Search:
    def __init__(
        self, beliefs: Beliefs, network: Network, caution: float, random: Random, meter: Meter
    ) -> None:
        self._me = beliefs.me
        self._beliefs = beliefs
        self._network = network
        self._caution = caution
        self._random = random
        self._meter = meter
        self._styles = [0] * SEATS
        self._guess = Styles(beliefs.habits, beliefs.me, shipped_tells())
        self._outlook = Outlook(beliefs)
        self._settled = network.weigh(self._outlook.settled)

    def best(self, moves: list[int]) -> int:
        glances = {move: self.at_a_glance(move) for move in moves}
        worths: dict[int, list[float]] = {move: [] for move in moves}
        samples = 0
        while len(moves) > 1 and not self._meter.spent():
            self.try_each(moves, glances, worths)
            samples += 1
            if samples % _ROUND == 0 and samples > _ROUND:
                leader = worths[max(moves, key=lambda move: sum(worths[move]))]
                moves = [move for move in moves if not _clearly_worse(worths[move], leader)]
        return max(moves, key=lambda move: sum(worths[move]) + _GLANCE_SAMPLES * glances[move])

    def at_a_glance(self, move: int) -> float:
        """As the network has it, with no search. It has not learned to discard."""
        if self._beliefs.table.discarding():
            return 0.0
        return self._weigh(self._outlook.after(move_card(move)))

    def try_each(
        self, moves: list[int], glances: dict[int, float], worths: dict[int, list[float]]
    ) -> None:
        """Adds each move's worth in one more sampled deal, averaged with that at a glance."""
        self._styles = self._guess.sample(self._random)
        world = self._beliefs.sample(self._random, self._styles)
        trust = 0.0 if world.discarding() else _TRUST
        for move in moves:
            worths[move].append(mix(self._after(world, move), glances[move], trust))

    def _after(self, world: TricksDeal, move: int) -> float:
        me, deal = self._me, world.copy()
        deal.apply(me, move)
        while not deal.ending:
            seat, hand = deal.turn, deal.hands[deal.turn]
            if deal.discarding():
                deal.apply(seat, DISCARD + lowest(hand))
            elif not deal.trick and (deal.stock or len(deal.hands[me]) > _ENDING):
                break
            elif seat == me and len(hand) > 1:
                return max([self._after(deal, PLAY + card) for card in hand])
            elif self._styles[seat] == SHREWD and len(hand) > 1:
                self._meter.used += len(hand)
                deal.apply(seat, PLAY + shrewd(self._network, deal, self._beliefs.habits))
            else:
                deal.apply(seat, PLAY + in_style(self._styles[seat], hand, deal.trick, deal.paid))
        return self._judge(deal)

    def _judge(self, deal: TricksDeal) -> float:
        points = self._beliefs.points.copy()
        for winner, trick in deal.taken[len(self._beliefs.table.taken) :]:
            points[winner] += trick_points(trick, deal.paid)
        if not deal.ending:
            return self._weigh(self._outlook.later(deal, points))
        self._meter.used += 1
        win, safe = prospects(points, self._me)
        return mix(win, safe, self._caution)

    def _weigh(self, features: list[int]) -> float:
        self._meter.used += 1
        weighed = self._network.weigh(features, len(self._outlook.settled))
        return self._network.worth(self._settled + weighed, self._caution)


def _clearly_worse(worths: list[float], leader: list[float]) -> bool:
    total = squares = 0.0
    for sample, worth in enumerate(worths):
        gap = leader[sample] - worth
        total += gap
        squares += gap * gap
    spread = max(0.0, squares - total * total / len(worths))
    return total > _CLEARLY * sqrt(spread)
