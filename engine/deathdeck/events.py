"""What happened, and who may know it."""

from typing import Final

from deathdeck.reading import Json

_FACE_UP: Final = frozenset({"trick_won"})
"""The only events whose `cards` everyone sees. A new type of event is private until listed."""


def visible_events(events: list[Json], seat: int | None) -> list[Json]:
    """The events as `seat` may know them; `None` is a spectator.

    `card` is always a card that lies face up. `cards` belong to the event's own seat.
    """
    return [
        event
        if "cards" not in event
        or event["type"] in _FACE_UP
        or (seat is not None and event["seat"] == seat)
        else {key: value for key, value in event.items() if key != "cards"}
        for event in events
    ]
