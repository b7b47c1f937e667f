"""Where the cards of a Joker game lie, and how that is shown and scored."""

from itertools import compress
from typing import Final, get_args

from deathdeck.bits import BITS, has_bit, highest_bit
from deathdeck.cards import (
    NAMES,
    SUITS,
)
from deathdeck.deal import Deal
from deathdeck.games.piles.lookups import PILES_IN
from deathdeck.games.piles.rules import (
    PileRules,
    accepted_on,
)
from deathdeck.games.piles.score import score_hands
from deathdeck.types import DealScore, Knock, PilesTable

NO_KNOCK: Final = 0
KNOCKED: Final = 1
MISSED: Final = 2
KNOCK_NAMES: Final[tuple[Knock, ...]] = get_args(Knock)


class Layout(Deal):
    """The hands, piles and stock. `PilesDeal` adds the rules of play.

    Sets of cards and of piles are bit masks, and -1 stands for no pile, suit or seat.
    """

    def __init__(self, rules: PileRules, seats: int, stock: list[int], turn: int, key: bytes):
        super().__init__(seats, stock, turn)
        self.rules = rules
        self.key = key
        """Shuffles the stock under T4 and H3."""
        self.counts: list[list[int]] = []
        """Per seat, its copies of each card. `held` and `sizes` are kept in step with it."""
        self.held: list[int] = []
        self.sizes: list[int] = []
        self.knocks: list[int] = []
        self.piles: list[list[int]] = []
        self.suits: list[int] = []
        self.penalties: list[int] = []
        self.penalty_from: list[int] = []
        self.accepts: list[int] = []
        self.live = 0
        self.open = 0
        self.cover = -1
        self.direction = 1
        self.skip = 0
        self.idle_turns = 0

    def add_seat(self, hand: list[int], knock: int) -> None:
        counts, held = [0] * 53, 0
        for card in hand:
            counts[card] += 1
            held |= BITS[card]
        self.counts.append(counts)
        self.held.append(held)
        self.sizes.append(len(hand))
        self.knocks.append(knock)

    def add_pile(
        self, cards: list[int], suit: int, penalty: int, penalty_from: int, dead: bool
    ) -> None:
        if not dead:
            self.live |= BITS[len(self.piles)]
        self.piles.append(cards)
        self.suits.append(suit)
        self.penalties.append(penalty)
        self.penalty_from.append(penalty_from)
        self.accepts.append(0 if dead else accepted_on(cards[-1], suit, penalty))

    def hand(self, seat: int) -> list[int]:
        counts = self.counts[seat]
        cards: list[int] = []
        for card in compress(range(53), counts):
            cards += [card] * counts[card]
        return cards

    def hand_size(self, seat: int) -> int:
        return self.sizes[seat]

    def table(self) -> PilesTable:
        return {
            "kind": "piles",
            "turn": self.turn,
            "direction": self.direction,
            "skip": self.skip,
            "piles": [
                {
                    "cards": [NAMES[card] for card in cards],
                    "suit": None if self.suits[pile] < 0 else SUITS[self.suits[pile]],
                    "penalty": self.penalties[pile],
                    "penalty_from": self.penalty_from[pile] if self.penalties[pile] else None,
                    "dead": not has_bit(self.live, pile),
                }
                for pile, cards in enumerate(self.piles)
            ],
            "open": PILES_IN[self.open].copy(),
            "cover": None if self.cover < 0 else self.cover,
            "knocks": [KNOCK_NAMES[knock] for knock in self.knocks],
            "idle_turns": self.idle_turns,
        }

    def points(self) -> list[int]:
        costs, points = self.rules.costs, [0] * self.seats
        for seat, rest in enumerate(self.held):
            while rest:
                card = highest_bit(rest)
                rest ^= BITS[card]
                points[seat] += self.counts[seat][card] * costs[card]
        return points

    def score(self) -> DealScore:
        hands = [[(card, NAMES[card]) for card in self.hand(seat)] for seat in range(self.seats)]
        return score_hands(hands, self.rules.costs)
