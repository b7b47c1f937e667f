"""One deal of Triple Death."""

from deathdeck.envs.deal import DealEnv
from deathdeck.types import Options


def env(seats: int = 4, options: Options | None = None, render_mode: str | None = None) -> DealEnv:
    return DealEnv("triple-death", seats, options, render_mode)
