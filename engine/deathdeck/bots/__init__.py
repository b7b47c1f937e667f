"""Bots. Each is a function of one seat's view and events, so none can cheat."""

from deathdeck.bots.easy import easy
from deathdeck.bots.interface import Bot, Budget

LEVELS: dict[str, Bot] = {"easy": easy}

__all__ = ["LEVELS", "Bot", "Budget"]
