"""The options of all games as one schema, made from what each game says of its own."""

from collections import defaultdict
from typing import Any

from marshmallow import fields, validate

from deathdeck.games import GAMES
from deathdeck.options import Option
from deathdeck_service.api.schemas.base import Request
from deathdeck_service.api.schemas.fields import Between, JsonBoolean, JsonInteger


def _by_name() -> dict[str, list[Option]]:
    # Generated constructors take fields in this order, so the released ones stay first.
    found = defaultdict[str, list[Option]](list, max_deals=[], target_score=[])
    every = [option for game in GAMES.values() for option in game.options]
    for option in sorted(every, key=lambda option: option.house_rule):
        found[option.name].append(option)
    return found


def _choices(variants: list[Option]) -> list[str]:
    return list(dict.fromkeys(choice for option in variants for choice in option.choices))


def _field(variants: list[Option]) -> fields.Field[Any]:
    """Builds a field that allows what any game does. The engine checks the game's own range."""
    sentences = dict.fromkeys(option.about or f"{option.title}." for option in variants)
    about, first = {"description": " ".join(sentences)}, variants[0]
    if first.type == "boolean":
        return JsonBoolean(allow_none=True, metadata=about)
    if first.type == "group":
        parts: dict[str, Any] = {part.name: _field([part]) for part in first.parts}
        group = Request.from_dict(parts, name=first.name.title().replace("_", ""))
        group.__doc__ = f"{first.about} What is left out stays as usual ({first.rule})."
        return fields.Nested(group, allow_none=True, metadata=about)
    if choices := _choices(variants):
        return fields.String(allow_none=True, validate=validate.OneOf(choices), metadata=about)
    least = min(option.least for option in variants)
    most = max(option.maximum or 0 for option in variants)
    return JsonInteger(allow_none=True, validate=Between(least, most), metadata=about)


Options = Request.from_dict(
    {name: _field(all_) for name, all_ in _by_name().items()}, name="Options"
)
Options.__doc__ = (
    "The options of a game. `GET /v1/games` lists which game takes which, and the defaults."
)
OPTION_CHOICES = {
    name: (variants[0].about, _choices(variants))
    for name, variants in _by_name().items()
    if _choices(variants)
}
