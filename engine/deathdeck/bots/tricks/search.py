"""Tries every card against the same sampled hands, and drops those that are clearly worse."""

from math import sqrt
from random import Random
from typing import Final

from deathdeck.bots.meter import Meter
from deathdeck.bots.network import Network, mix
from deathdeck.bots.tricks.beliefs import Beliefs
from deathdeck.bots.tricks.features import features
from deathdeck.bots.tricks.heuristics import in_style, lowest
from deathdeck.games.tricks.score import SEATS, VALUES, trick_points
from deathdeck.games.tricks.state import DISCARD, PLAY, TricksDeal

_ENDING: Final = 2
"""With no stock and so few cards in hand, the deal is played out instead of judged."""
_ROUND: Final = 16
_CLEARLY: Final = 3.0
"""In standard errors."""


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

    def best(self, moves: list[int], fallback: int) -> int:
        """`fallback` stands unless there is time for enough samples to know better."""
        worths: dict[int, list[float]] = {move: [] for move in moves}
        samples = 0
        while len(moves) > 1 and not self._meter.spent():
            self.try_each(moves, worths)
            samples += 1
            if samples % _ROUND == 0 and samples > _ROUND:
                leader = worths[max(moves, key=lambda move: sum(worths[move]))]
                moves = [move for move in moves if not _clearly_worse(worths[move], leader)]
        if samples < 4:
            return fallback
        return max(moves, key=lambda move: sum(worths[move]))

    def try_each(self, moves: list[int], worths: dict[int, list[float]]) -> None:
        """Adds each move's worth in one more sampled deal."""
        self._styles = self._beliefs.styles(self._random)
        world = self._beliefs.sample(self._random, self._styles)
        for move in moves:
            worths[move].append(self._after(world, move))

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
            else:
                deal.apply(seat, PLAY + in_style(self._styles[seat], hand, deal.trick, deal.paid))
        return self._judge(deal)

    def _judge(self, deal: TricksDeal) -> float:
        self._meter.used += 1
        me, beliefs = self._me, self._beliefs
        points = beliefs.points.copy()
        for winner, trick in deal.taken:
            points[winner] += trick_points(trick, deal.paid)
        if deal.ending:
            win, safe = prospects(points, me)
            return mix(win, safe, self._caution)
        unseen = beliefs.values_left.copy()
        for _, trick in deal.taken:
            for card in trick:
                unseen[VALUES[card]] -= 1
        for card in deal.hands[me]:
            unseen[VALUES[card]] -= 1
        for _, card in deal.discards:
            unseen[VALUES[card]] -= 1
        weighed = self._network.weigh(features(deal, me, points, unseen))
        return self._network.worth(weighed, self._caution)


def _clearly_worse(worths: list[float], leader: list[float]) -> bool:
    total = squares = 0.0
    for sample, worth in enumerate(worths):
        gap = leader[sample] - worth
        total += gap
        squares += gap * gap
    spread = max(0.0, squares - total * total / len(worths))
    return total > _CLEARLY * sqrt(spread)
