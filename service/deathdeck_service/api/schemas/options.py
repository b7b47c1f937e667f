"""The options of all games as one schema, made from what each game says of its own."""

from collections import defaultdict
from typing import Any

from marshmallow import fields, validate

from deathdeck.games import GAMES
from deathdeck.options import Option
from deathdeck_service.api.schemas.base import Request
from deathdeck_service.api.schemas.fields import Between, JsonInteger


def _by_name() -> dict[str, list[Option]]:
    # Generated constructors take fields in this order, so the two that every game has stay first.
    found = defaultdict[str, list[Option]](list, max_deals=[], target_score=[])
    for game in GAMES.values():
        for option in game.options:
            found[option.name].append(option)
    return found


def _choices(namesakes: list[Option]) -> list[str]:
    return list(dict.fromkeys(choice for option in namesakes for choice in option.choices))


def _field(namesakes: list[Option]) -> fields.Field[Any]:
    """Allows what any game does. The engine then holds a match to its own game's range."""
    about = {"description": " ".join(dict.fromkeys(option.about for option in namesakes))}
    if choices := _choices(namesakes):
        return fields.String(allow_none=True, validate=validate.OneOf(choices), metadata=about)
    least = min(option.minimum or 0 for option in namesakes)
    most = max(option.maximum or 0 for option in namesakes)
    return JsonInteger(allow_none=True, validate=Between(least, most), metadata=about)


Options = Request.from_dict(
    {name: _field(all_) for name, all_ in _by_name().items()}, name="Options"
)
Options.__doc__ = (
    "The options of a game. `GET /v1/games` lists which game takes which, and the defaults."
)
OPTION_CHOICES = {
    name: (namesakes[0].about, _choices(namesakes))
    for name, namesakes in _by_name().items()
    if _choices(namesakes)
}
