"""Which style each seat probably plays in, by how often each style makes the plays that it made."""

import json
from functools import cache
from importlib.resources import files
from random import Random
from typing import Final

from deathdeck.bots.network import Network
from deathdeck.bots.tricks.beliefs import Beliefs
from deathdeck.bots.tricks.features import FeatureEncoder
from deathdeck.bots.tricks.habits import Habits
from deathdeck.bots.tricks.heuristics import GREEDY, RANDOM, TRAIT_STYLES
from deathdeck.games.tricks.state import TricksDeal

NETWORK: Final = -3
"""The style of playing the card that the network likes best."""
STYLES: Final[list[int]] = [NETWORK, RANDOM, GREEDY, *TRAIT_STYLES]
SHARES: Final[list[float]] = [0.35, 0.1, 0.16] + [0.39 / len(TRAIT_STYLES)] * len(TRAIT_STYLES)
"""Of each style, among seats that have not played yet."""
_ALIKE: Final = 0.75
"""The share of tables at which the other seats all have one style."""
_NETWORK_CAUTION: Final = 0.25

Tells = dict[int, list[float]]
"""By kind of play, how much likelier each of `STYLES` is to make it than a seat of any style."""


@cache
def load_tells() -> Tells:
    tells = json.loads(files("deathdeck.bots").joinpath("weights/tells.json").read_bytes())
    return {int(kind): row for kind, row in tells.items()}


def network_choice(network: Network, deal: TricksDeal, habits: list[Habits]) -> int:
    """The card for the seat on turn, by what that seat can see."""
    hand = deal.hands[deal.turn]
    encoder = FeatureEncoder(Beliefs(deal, deal.turn, len(deal.stock), habits))
    fixed_features, first = network.accumulate(encoder.fixed_features), len(encoder.fixed_features)
    values = [
        network.evaluate(
            fixed_features + network.accumulate(encoder.after(card), first), _NETWORK_CAUTION
        )
        for card in hand
    ]
    return hand[values.index(max(values))]


def _weigh_styles(plays: list[int], tells: Tells) -> list[float]:
    """Bayes' rule, as if each play were independent. The weights do not add up to 1."""
    weights = SHARES.copy()
    for kind in plays:
        for place, ratio in enumerate(tells.get(kind, [])):
            weights[place] *= ratio
    return weights


class Styles:
    """The odds on each seat's style. They allow that all play alike, as one deal shows little."""

    def __init__(self, habits: list[Habits], me: int, tells: Tells) -> None:
        plays = [[] if seat == me else one.plays for seat, one in enumerate(habits)]
        self._independent = [_weigh_styles(made, tells) for made in plays]
        self._alike = _weigh_styles([kind for made in plays for kind in made], tells)
        alike, independent = _ALIKE * sum(self._alike), 1.0 - _ALIKE
        for weights in self._independent:
            independent *= sum(weights)
        self._chance_alike = alike / (alike + independent)

    def sample(self, random: Random) -> list[int]:
        if random.random() < self._chance_alike:
            return random.choices(STYLES, self._alike) * len(self._independent)
        return [random.choices(STYLES, weights)[0] for weights in self._independent]
