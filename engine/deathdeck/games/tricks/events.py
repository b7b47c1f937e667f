"""What happens only in Life after Death."""

from deathdeck.events import EventType, Sentence, by_name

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
        words={
            "combination": {
                "four_of_a_kind": "Four of a kind",
                "straight_flush": "A run of four in one suit",
                "three_of_a_kind": "Three of a kind",
                "straight": "A run of four",
                "flush": "Four of one suit",
                "two_pairs": "Two pairs",
                "pair": "A pair",
            }
        },
    ),
)
