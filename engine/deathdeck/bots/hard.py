"""The searching bot."""

from random import Random

from deathdeck.bots.interface import Budget
from deathdeck.bots.medium import medium
from deathdeck.reading import Json


def hard(view: Json, events: list[Json], random: Random, budget: Budget) -> Json:
    return medium(view, events, random, budget)
