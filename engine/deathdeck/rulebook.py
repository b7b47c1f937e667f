"""The numbered rules as players read them. Each family of games adds chapters of its own."""

from typing import NamedTuple


class Rule(NamedTuple):
    id: str
    title: str
    text: str
    ruling: str | None = None
    """Our own decision, where the traditional rules are silent or contradict themselves."""


class Chapter:
    def __init__(self, title: str, *rules: Rule) -> None:
        self.title = title
        self.rules = rules


ALL_GAMES = Chapter(
    "All games",
    Rule(
        "G1",
        "Seats",
        "Seats follow one another in the order of play, each to the right of the one before. You "
        "move only on your turn (except under D16), and only with cards that you hold.",
        "Play starts counter-clockwise, as in the English original; the Serbian rules name no "
        "direction. A card that everyone has seen stays known, even in a killed pile or a first "
        "discard that lies face down.",
    ),
    Rule(
        "G2",
        "Dealer",
        "The first dealer is drawn by lot. After each deal the next seat deals.",
        "This Russian rule serves all three games. The seat after the dealer acts first.",
    ),
    Rule(
        "G3",
        "Match",
        "A match is a series of deals.",
        "Seats that tie for the best total share the win. A match also ends after a set number of "
        "deals, which is 200 unless the table chooses fewer, and the best total wins. A "
        "deal that reaches 2,000 moves ends as blocked; no ordinary deal comes near that.",
    ),
    Rule(
        "G4",
        "Resigning",
        "You may resign once the match has started.",
        "A seat that resigns cannot win. It ranks below every seat that has not, and the first to "
        "resign ranks last. A bot plays its cards on. When only one seat has not resigned, the "
        "match ends at once, the deal in hand is not scored, and that seat wins.",
    ),
)
