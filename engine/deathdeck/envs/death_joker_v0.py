"""One deal of Death Joker."""

from deathdeck.envs.deal import DealEnv
from deathdeck.types import Options


def env(seats: int = 2, options: Options | None = None, render_mode: str | None = None) -> DealEnv:
    return DealEnv("death-joker", seats, options, render_mode)
