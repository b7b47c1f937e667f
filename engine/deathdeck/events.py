"""The event types, with their sentences and who may see each field. Each family adds its own."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar, cast

from deathdeck.types import Event

AnyEvent = TypeVar("AnyEvent", bound=Mapping[str, Any])
"""`Event`, or a wider union that has a caller's own events too."""


class Sentence(NamedTuple):
    """English for players. Braces take the event's public fields, `name` and `names`."""

    text: str
    plural: str = ""
    counts: str = "count"
    """The field that chooses between `text` and `plural`."""
    when: Callable[[Mapping[str, Any]], object] = lambda event: True


class EventType:
    """One type of event, with its sentences and the fields that may be seen.

    Everyone sees the `public` fields, the event's seat also sees `own`, and nobody sees the rest.
    """

    def __init__(
        self,
        name: str,
        about: str,
        *sentences: str | Sentence,
        public: Iterable[str] = (),
        own: Iterable[str] = (),
        words: Mapping[str, Mapping[str, str]] | None = None,
    ) -> None:
        self.name = name
        self.about = about
        """Its description in the OpenAPI contract."""
        self.sentences = [Sentence(one) if isinstance(one, str) else one for one in sentences]
        """The first that applies is used."""
        self.words = words or {}
        """For a field that holds an id: the English for each id."""
        self.seen_by_all = frozenset(("type", "seat", "version", "text", *public))
        self.seen_by_its_seat = self.seen_by_all.union(own)


def by_name(*types: EventType) -> dict[str, EventType]:
    return {kind.name: kind for kind in types}


GETS_CARDS = Sentence("{name} gets {count} card.", "{name} gets {count} cards.")

EVENT_TYPES = by_name(
    EventType(
        "deal_started",
        "The seat dealt deal number `deal`.",
        "{name} deals. This is deal {deal}.",
        public=["deal"],
    ),
    EventType(
        "dealt",
        "The seat was dealt `count` cards. Only it sees `cards`.",
        GETS_CARDS,
        public=["count"],
        own=["cards"],
    ),
    EventType("turn_started", "The seat is on turn.", "{name} is on turn."),
    EventType(
        "played",
        "The seat played `card`; in a Joker game on `pile`, with any `suit` or `reverse`.",
        Sentence(
            "{name} plays {card} on pile {pile} and names {suit}.",
            when=lambda event: "suit" in event,
        ),
        Sentence("{name} plays {card} on pile {pile}.", when=lambda event: "pile" in event),
        "{name} plays {card}.",
        public=["card", "pile", "suit", "reverse"],
    ),
    EventType(
        "drew",
        "The seat drew `count` cards. Only it sees `cards`.",
        Sentence("{name} draws {count} card.", "{name} draws {count} cards."),
        public=["count"],
        own=["cards"],
    ),
    EventType("resigned", "The seat resigned (G4).", "{name} resigns."),
    EventType(
        "deal_ended",
        "Deal number `deal` ended with `result`, which makes the match's `totals`.",
        Sentence(
            "Nobody can go on, so the deal is scored.",
            when=lambda event: event["result"]["reason"] == "blocked",
        ),
        "The deal is over.",
        public=["deal", "result", "totals"],
    ),
    EventType(
        "match_ended",
        "The match is finished, and has `winners`.",
        Sentence("The match ends with no winner.", when=lambda event: not event["winners"]),
        Sentence("{names} share the win.", when=lambda event: len(event["winners"]) > 1),
        "{names} wins the match.",
        public=["winners"],
    ),
)
"""The types that all games share. `games.register` adds each family's."""


def visible_events(events: Iterable[Event], seat: int | None) -> list[Event]:
    """The events as `seat` may know them; `None` is a spectator."""
    return redact(events, seat, EVENT_TYPES)


def redact(
    events: Iterable[AnyEvent], seat: int | None, types: Mapping[str, EventType]
) -> list[AnyEvent]:
    """Copy the events with only the fields that `seat` may see. Drop those not among `types`."""
    shown: list[AnyEvent] = []
    for event in events:
        if kind := types.get(event["type"]):
            own = seat is not None and event["seat"] == seat
            visible = kind.seen_by_its_seat if own else kind.seen_by_all
            shown.append(cast(AnyEvent, {k: v for k, v in event.items() if k in visible}))
    return shown
