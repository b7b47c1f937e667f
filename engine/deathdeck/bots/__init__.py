"""Bots. Each is a function of one seat's view and events, so none can cheat."""

from deathdeck.bots.easy import easy
from deathdeck.bots.hard import hard
from deathdeck.bots.interface import Bot, Budget
from deathdeck.bots.medium import medium

LEVELS: dict[str, Bot] = {"easy": easy, "medium": medium, "hard": hard}

__all__ = ["LEVELS", "Bot", "Budget"]
