"""What happens only in Death Joker and Triple Death."""

from deathdeck.events import GETS_CARDS, EventType, Sentence, by_name

EVENT_TYPES = by_name(
    EventType(
        "turned_up",
        "`card` started `pile`.",
        "{card} starts pile {pile}.",
        public=["card", "pile"],
    ),
    EventType(
        "penalty_raised",
        "The seat raised the penalty on `pile` to `penalty` cards.",
        Sentence(
            "The penalty on pile {pile} is {penalty} card.",
            "The penalty on pile {pile} is {penalty} cards.",
            counts="penalty",
        ),
        public=["pile", "penalty"],
    ),
    EventType(
        "took",
        "The seat took `count` cards for the penalty on `pile`. Only it sees `cards`.",
        Sentence("{name} takes {count} penalty card.", "{name} takes {count} penalty cards."),
        public=["pile", "count"],
        own=["cards"],
    ),
    EventType("skipped", "An Ace skipped the seat (D13).", "{name} is skipped."),
    EventType(
        "reversed",
        "The seat's Ten changed the direction of play to `direction`.",
        "{name} reverses the direction of play.",
        public=["direction"],
    ),
    EventType(
        "pile_killed",
        "The seat's Joker killed `pile`.",
        "{name} kills pile {pile}.",
        public=["pile"],
    ),
    EventType(
        "left_bare",
        "The seat could not cover its Jack or King on `pile` (D12).",
        "{name} has no cover, so pile {pile} stays bare.",
        public=["pile"],
    ),
    EventType("knocked", "The seat knocked.", "{name} knocks."),
    EventType(
        "knock_missed", "The seat could have knocked, and did not.", "{name} does not knock."
    ),
    EventType("passed", "The seat passed the rest of its turn (D5).", "{name} passes."),
    EventType(
        "hands_passed",
        "The seat's 3♦ sent every hand to the right (T3).",
        "Every hand passes to the right.",
    ),
    EventType(
        "hand_received",
        "The seat's hand is now another, of `count` cards. Only it sees `cards`.",
        GETS_CARDS,
        public=["count"],
        own=["cards"],
    ),
    EventType(
        "stock_refilled",
        "`count` cards went from the piles into the stock, under T4 or else under `rule` (H3).",
        Sentence(
            "The stock is empty, so {count} card from the piles is shuffled into it.",
            "The stock is empty, so {count} cards from the piles are shuffled into it.",
            when=lambda event: "rule" in event,
        ),
        Sentence(
            "Aces everywhere: {count} card is shuffled into the stock.",
            "Aces everywhere: {count} cards are shuffled into the stock.",
        ),
        public=["count", "rule"],
    ),
    EventType("went_out", "The seat went out.", "{name} goes out."),
    EventType(
        "laid_down",
        "The seat showed two Jokers (D16).",
        "{name} shows two Jokers and stops the deal.",
    ),
)
