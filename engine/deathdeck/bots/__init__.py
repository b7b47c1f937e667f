"""Bots. Each is a function of one seat's view and events, so none can cheat."""

from deathdeck.bots.easy import easy
from deathdeck.bots.interface import Bot, Budget
from deathdeck.bots.levels import hard, medium

LEVELS: dict[str, Bot] = {"easy": easy, "medium": medium, "hard": hard}

__all__ = ["LEVELS", "Bot", "Budget"]
