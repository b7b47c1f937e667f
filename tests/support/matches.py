"""Matches made straight through the writer, for tests below the API."""

from functools import partial

from deathdeck_service.api.schemas.lobby import NewMatch
from deathdeck_service.matches import lifetime


def maker(game, seats, app=None):
    return partial(lifetime.create, NewMatch().load({"game": game, "seats": seats}), app)
