"""What happens only in Life after Death."""

from deathdeck.events import EventType, Sentence, by_name
from deathdeck.games.tricks.score import COMBINATIONS

EVENT_TYPES = by_name(
    EventType(
        "discarded", "The seat discarded `card` (L3).", "{name} discards {card}.", public=["card"]
    ),
    EventType("judgement_day", "The seat played the Angel (L5).", "Judgement Day!"),
    EventType(
        "trick_won",
        "The seat took `cards` for `points`, which include its `combination`'s `bonus`.",
        Sentence(
            "{combination}! {name} takes the trick for {points} point.",
            "{combination}! {name} takes the trick for {points} points.",
            counts="points",
            when=lambda event: event["combination"],
        ),
        Sentence(
            "{name} takes the trick for {points} point.",
            "{name} takes the trick for {points} points.",
            counts="points",
        ),
        public=["cards", "points", "bonus", "combination"],
        words={"combination": {name: title for name, title, _ in COMBINATIONS}},
    ),
)
