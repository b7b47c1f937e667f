"""What the events of a deal prove about the other hands.

A hidden card is a *slot*: a mask of the cards that it cannot be. A seat that draws or passes had
nothing for the open piles, and a hand passed on by a 3♦ is known card for card.
"""

from typing import Final

from deathdeck.bits import BITS
from deathdeck.cards import CARDS, EIGHT, JACK, JOKER, KING, RANK_OF, SUIT_OF, SUITS, TWO
from deathdeck.games.piles.rules import EIGHTS, FOUR_OF_SPADES, accepted_on
from deathdeck.types import CardsReceived, Event, PenaltyTaken, Pile, Played

RETURNED: Final[int] = BITS[JOKER + 1]
"""Marks a copy that a refill put into the stock, and the slots that were filled before it did."""
_BLUFF: Final = 0.1
"""A seat that takes a penalty may hold an answer, but seldom does. This only weighs the odds."""


class Hand:
    def __init__(self, size: int) -> None:
        self.known: list[int] = []
        self.slots = [0] * size
        """Oldest first, so each rules out at least as much as the next."""
        self.joker_chances = float(size)
        """How many unseen cards it has been given in all, since Jokers among them tend to stay."""
        self.two_chances = float(size)
        self.eight_chances = size
        self.suit_bias = [0] * 4
        """By suit: how often it has lately turned a pile to that suit, less away from it."""

    def size(self) -> int:
        return len(self.known) + len(self.slots)

    def lacks(self, cards: int) -> None:
        self.slots = [slot | cards for slot in self.slots]
        if cards & EIGHTS:
            self.eight_chances = 0

    def gain(self, count: int, ruled_out: int) -> None:
        self.slots += [ruled_out] * count
        self.joker_chances += count
        self.two_chances += count
        self.eight_chances += 0 if ruled_out & EIGHTS else count
        if count > 1:
            self.suit_bias = [int(bias / 2) for bias in self.suit_bias]

    def lose(self, card: int) -> None:
        """Remove a card, from the narrowest slot that fits, so no possible hand is ruled out."""
        if card in self.known:
            self.known.remove(card)
            return
        for place, slot in enumerate(self.slots):
            if not slot & BITS[card]:
                del self.slots[place]
                return


class Memory:
    """What one seat remembers of a deal. With events missing it knows less, but nothing false."""

    def __init__(self, me: int, seats: int, piles: int) -> None:
        self.me = me
        self.hands = [Hand(0) for _ in range(seats)]
        self.returned = [0] * 53
        """Per card, the copies that a refill put into the stock and that may not have come out."""
        self._piles: list[list[int]] = [[] for _ in range(piles)]
        self._accepts = [0] * piles
        self._suits = [-1] * piles
        self._served = [True] * piles
        self._cover = -1
        self._top_from = [-1] * piles
        self._any_killed = False
        self._turn_is_whole = False
        """A practice position may start in mid-turn, so its first turn's open piles are unknown."""

    def reset(self, sizes: list[int]) -> None:
        self.hands = [Hand(size) for size in sizes]
        self.returned = [0] * 53

    def replay(self, events: list[Event], piles: list[Pile], sizes: list[int]) -> None:
        """Reads the deal so far, from events that may be only some of it."""
        kinds: set[str] = {event["type"] for event in events}
        if "dealt" in kinds:
            if "turned_up" not in kinds and "stock_refilled" not in kinds:
                self._rewind(piles, events)
            self.see(events)
        if [hand.size() for hand in self.hands] != sizes:
            self.reset(sizes)

    def see(self, events: list[Event]) -> None:
        """Take in new events. It looks at no hidden cards but this seat's own."""
        for event in events:
            if event["type"] == "played":
                self._played(event)
            elif event["type"] == "turn_started":
                self._served = [not self._turn_is_whole] * len(self._piles)
                self._turn_is_whole = True
            else:
                self._see(event)

    def _rewind(self, piles: list[Pile], events: list[Event]) -> None:
        """Find the cards that a practice position's piles started with."""
        played: list[int] = [event["pile"] for event in events if event["type"] == "played"]
        for number, pile in enumerate(piles):
            first = len(pile["cards"]) - played.count(number)
            if first > 0 and (number in played or not pile["dead"]):
                top = CARDS[pile["cards"][first - 1]]
                # An Eight may have named a suit.
                self._accepts[number] = EIGHTS if RANK_OF[top] == EIGHT else accepted_on(top, -1, 0)

    def _played(self, event: Played) -> None:
        card = CARDS[event["card"]]
        seat: int = event["seat"]
        pile: int = event["pile"]
        if self.returned[card] and seat != self.me and card not in self.hands[seat].known:
            self.returned[card] -= 1
        self.hands[seat].lose(card)
        self._piles[pile].append(card)
        self._top_from[pile] = seat
        self._any_killed = self._any_killed or card == JOKER
        suit = SUITS.index(event["suit"]) if "suit" in event else -1
        self._accepts[pile] = accepted_on(card, suit, 0)
        self._served[pile] = True
        before, now = self._suits[pile], suit if suit >= 0 else SUIT_OF[card]
        if before >= 0 and now >= 0 and (now != before or suit >= 0):
            suit_bias = self.hands[seat].suit_bias
            suit_bias[before] -= 2 if suit >= 0 else 1
            suit_bias[now] += 2 if suit >= 0 else 1
        self._suits[pile] = now
        self._cover = pile if RANK_OF[card] in (JACK, KING) else -1

    def _see(self, event: Event) -> None:
        if event["type"] == "drew":
            self._received(event, self._wanted())
        elif event["type"] == "took":
            self._gave_no_answer(event["seat"], event["pile"])
            self._received(event, 0)
        elif event["type"] in ("passed", "left_bare"):
            self.hands[event["seat"]].lacks(self._wanted())
            self._cover = -1
        elif event["type"] == "dealt":
            self.hands[event["seat"]] = Hand(event["count"])
            self._reveal(event)
        elif event["type"] == "hands_passed":
            self.hands.insert(0, self.hands.pop())
        elif event["type"] == "hand_received":
            self._reveal(event)
        elif event["type"] == "turned_up":
            self._piles[event["pile"]].append(CARDS[event["card"]])
            self._accepts[event["pile"]] = accepted_on(CARDS[event["card"]], -1, 0)
            self._suits[event["pile"]] = SUIT_OF[CARDS[event["card"]]]
            self._turn_is_whole = True
        elif event["type"] == "stock_refilled":
            self._refilled("rule" not in event)

    def _gave_no_answer(self, seat: int, pile: int) -> None:
        top = self._piles[pile][-1] if self._piles[pile] else JOKER
        if RANK_OF[top] == TWO:
            self.hands[seat].two_chances *= _BLUFF
        elif top == FOUR_OF_SPADES and self._top_from[pile] != seat and not self._any_killed:
            self.hands[seat].joker_chances *= _BLUFF

    def _wanted(self) -> int:
        if self._cover >= 0:
            return self._accepts[self._cover]
        wanted = 0
        for pile, served in enumerate(self._served):
            if not served:
                wanted |= self._accepts[pile]
        return wanted

    def _received(self, event: CardsReceived | PenaltyTaken, wanted: int) -> None:
        hand = self.hands[event["seat"]]
        count: int = event["count"]
        if event["seat"] == self.me and "cards" in event:
            for name in event["cards"]:
                hand.known.append(CARDS[name])
                self.returned[CARDS[name]] = max(0, self.returned[CARDS[name]] - 1)
        elif count:
            if wanted:
                hand.lacks(wanted)
            hand.gain(count - 1, wanted)
            # The last card of a draw fits, and is the next one played, unless the stock ran out.
            hand.gain(1, 0)

    def _reveal(self, event: CardsReceived) -> None:
        if event["seat"] == self.me and "cards" in event:
            hand = self.hands[self.me] = Hand(0)
            hand.known = [CARDS[name] for name in event["cards"]]
            for card in hand.known:
                self.returned[card] = max(0, self.returned[card] - 1)

    def _refilled(self, dead_piles_too: bool) -> None:
        self.returned = [0] * 53
        for hand in self.hands:
            hand.lacks(RETURNED)
        for number, cards in enumerate(self._piles):
            if cards and cards[-1] == JOKER and not dead_piles_too:
                continue
            self._piles[number] = [cards.pop()] if cards and cards[-1] != JOKER else []
            for card in cards:
                self.returned[card] += 1
