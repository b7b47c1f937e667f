"""Tries every card against the same sampled hands, and drops those that are clearly worse."""

from math import sqrt
from random import Random
from typing import Final

from deathdeck.bots.meter import Meter
from deathdeck.bots.network import Network, mix
from deathdeck.bots.tricks.beliefs import Beliefs
from deathdeck.bots.tricks.features import FeatureEncoder
from deathdeck.bots.tricks.heuristics import lowest, style_choice
from deathdeck.bots.tricks.styles import NETWORK, Styles, load_tells, network_choice
from deathdeck.games.tricks.score import SEATS, trick_points
from deathdeck.games.tricks.state import DISCARD, PLAY, TricksDeal
from deathdeck.moves import move_card

_ENDGAME_CARDS: Final = 2
"""With no stock and so few cards in hand, the deal is played out instead of evaluated."""
_ROUND: Final = 16
_PRUNE_MARGIN: Final = 3.0
"""How many standard errors behind the best a move must be, to be dropped."""
_STATIC_WEIGHT: Final = 0.35
"""How much the static value counts beside a long search. They go wrong in different ways."""
_STATIC_SAMPLES: Final = 15
"""With fewer samples than about this many, the static value decides."""


def outcome_values(points: list[int], me: int) -> tuple[float, float]:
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
        self._style_model = Styles(beliefs.habits, beliefs.me, load_tells())
        self._encoder = FeatureEncoder(beliefs)
        self._fixed_sum = network.accumulate(self._encoder.fixed_features)

    def best(self, moves: list[int]) -> int:
        static_values = {move: self.static_value(move) for move in moves}
        values: dict[int, list[float]] = {move: [] for move in moves}
        samples = 0
        while len(moves) > 1 and not self._meter.spent():
            self.sample_values(moves, static_values, values)
            samples += 1
            if samples % _ROUND == 0 and samples > _ROUND:
                leader = values[max(moves, key=lambda move: sum(values[move]))]
                moves = [move for move in moves if not _clearly_worse(values[move], leader)]
        return max(
            moves, key=lambda move: sum(values[move]) + _STATIC_SAMPLES * static_values[move]
        )

    def static_value(self, move: int) -> float:
        """The network's value of a move, with no search. It has not learned to discard."""
        if self._beliefs.table.discarding():
            return 0.0
        return self._evaluate_features(self._encoder.after(move_card(move)))

    def sample_values(
        self, moves: list[int], static_values: dict[int, float], values: dict[int, list[float]]
    ) -> None:
        """Add each move's value in one more sampled deal, averaged with its static value."""
        self._styles = self._style_model.sample(self._random)
        world = self._beliefs.sample(self._random, self._styles)
        static_weight = 0.0 if world.discarding() else _STATIC_WEIGHT
        for move in moves:
            values[move].append(mix(self._rollout(world, move), static_values[move], static_weight))

    def _rollout(self, world: TricksDeal, move: int) -> float:
        me, deal = self._me, world.copy()
        deal.apply(me, move)
        while not deal.ending:
            seat, hand = deal.turn, deal.hands[deal.turn]
            if deal.discarding():
                deal.apply(seat, DISCARD + lowest(hand))
            elif not deal.trick and (deal.stock or len(deal.hands[me]) > _ENDGAME_CARDS):
                break
            elif seat == me and len(hand) > 1:
                return max([self._rollout(deal, PLAY + card) for card in hand])
            elif self._styles[seat] == NETWORK and len(hand) > 1:
                self._meter.used += len(hand)
                deal.apply(seat, PLAY + network_choice(self._network, deal, self._beliefs.habits))
            else:
                deal.apply(
                    seat, PLAY + style_choice(self._styles[seat], hand, deal.trick, deal.paid)
                )
        return self._evaluate(deal)

    def _evaluate(self, deal: TricksDeal) -> float:
        points = self._beliefs.points.copy()
        for winner, trick in deal.taken[len(self._beliefs.table.taken) :]:
            points[winner] += trick_points(trick, deal.paid)
        if not deal.ending:
            return self._evaluate_features(self._encoder.later(deal, points))
        self._meter.used += 1
        win, safe = outcome_values(points, self._me)
        return mix(win, safe, self._caution)

    def _evaluate_features(self, features: list[int]) -> float:
        self._meter.used += 1
        accumulator = self._network.accumulate(features, len(self._encoder.fixed_features))
        return self._network.evaluate(self._fixed_sum + accumulator, self._caution)


def _clearly_worse(values: list[float], leader: list[float]) -> bool:
    total = squares = 0.0
    for sample, value in enumerate(values):
        gap = leader[sample] - value
        total += gap
        squares += gap * gap
    spread = max(0.0, squares - total * total / len(values))
    return total > _PRUNE_MARGIN * sqrt(spread)
