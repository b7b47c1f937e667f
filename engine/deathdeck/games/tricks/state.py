"""The rules of play of Life after Death."""

from typing import Final

from deathdeck.cards import NAMES, names
from deathdeck.deal import Deal
from deathdeck.games.tricks.score import (
    ANGEL,
    DEVIL,
    SEATS,
    VALUES,
    Payouts,
    score_trick,
    score_tricks,
    trick_points,
)
from deathdeck.moves import FIRST_NON_PLAY, encode, move_card
from deathdeck.types import DealScore, Standing, TricksTable

PLAY: Final = encode("play", 0)
DISCARD: Final = encode("discard", 0)
"""Add a card to either to get the move."""


class TricksDeal(Deal):
    def __init__(self, hands: list[list[int]], stock: list[int], turn: int, paid: Payouts) -> None:
        super().__init__(SEATS, stock, turn)
        self.paid = paid
        self.hands = hands
        self.discards: list[tuple[int, int]] = []
        """Seat and card, in the order played."""
        self.trick: list[int] = []
        self.trick_seats: list[int] = []
        self.taken: list[tuple[int, list[int]]] = []
        """Each finished trick with its winner. These never change, so copies share them."""

    def __reduce__(self) -> tuple[object, ...]:
        # A compiled class cannot be unpickled without a call to `__init__`.
        return TricksDeal, (self.hands, self.stock, self.turn, self.paid), self.__getstate__()

    def copy(self) -> "TricksDeal":
        clone = TricksDeal(
            [hand.copy() for hand in self.hands], self.stock.copy(), self.turn, self.paid
        )
        clone.moves, clone.ending = self.moves, self.ending
        clone.discards = self.discards.copy()
        clone.trick = self.trick.copy()
        clone.trick_seats = self.trick_seats.copy()
        clone.taken = self.taken.copy()
        return clone

    def discarding(self) -> bool:
        return len(self.discards) < SEATS

    def legal_moves(self, seat: int) -> list[int]:
        if seat != self.turn or self.ending:
            return []
        kind = DISCARD if len(self.discards) < SEATS else PLAY
        moves = self.hands[seat].copy()
        moves.sort()
        for place in range(len(moves)):
            moves[place] += kind
        return moves

    def apply(self, seat: int, move: int) -> None:
        self.moves += 1
        card = move_card(move)
        self.hands[seat].remove(card)
        if move < FIRST_NON_PLAY:
            self._play(seat, card)
        else:
            self.discard(seat, card)
        if self.events is not None and not self.ending:
            self.emit({"type": "turn_started", "seat": self.turn})

    def discard(self, seat: int, card: int) -> None:
        self.discards.append((seat, card))
        if self.events is not None:
            self.emit({"type": "discarded", "seat": seat, "card": NAMES[card]})
        if self.discarding():
            self.turn = (seat + 1) % SEATS
            return
        leader, lowest = seat, 99
        for who, discarded in self.discards:
            if discarded not in (DEVIL, ANGEL) and VALUES[discarded] < lowest:
                leader, lowest = who, VALUES[discarded]
        self._lead(leader)

    def _play(self, seat: int, card: int) -> None:
        self.trick.append(card)
        self.trick_seats.append(seat)
        if self.events is not None:
            self.emit({"type": "played", "seat": seat, "card": NAMES[card]})
            if card == ANGEL:
                self.emit({"type": "judgement_day", "seat": seat})
        if self.stock:
            drawn = self.stock.pop()
            self.hands[seat].append(drawn)
            if self.events is not None:
                self.emit({"type": "drew", "seat": seat, "count": 1, "cards": [NAMES[drawn]]})
        follower = self.follower()
        if follower >= 0:
            self.turn = follower
        else:
            self._take_trick()

    def follower(self) -> int:
        """The next seat to play to the trick, or -1 if it is complete."""
        leader = self.trick_seats[0]
        seat = (self.trick_seats[-1] + 1) % SEATS
        while seat != leader:
            if self.hands[seat]:
                return seat
            seat = (seat + 1) % SEATS
        return -1

    def _take_trick(self) -> None:
        trick, best = self.trick, 0
        for place in range(1, len(trick)):
            if VALUES[trick[place]] > VALUES[trick[best]]:
                best = place
        winner = self.trick_seats[best]
        self.taken.append((winner, trick))
        self.trick, self.trick_seats = [], []
        if self.events is not None:
            score = score_trick(trick, self.paid)
            self.emit(
                {
                    "type": "trick_won",
                    "seat": winner,
                    "cards": score["cards"],
                    "points": score["points"],
                    "bonus": score["bonus"],
                    "combination": score["combination"],
                }
            )
        self._lead(winner)

    def _lead(self, first: int) -> None:
        for step in range(SEATS):
            if self.hands[(first + step) % SEATS]:
                self.turn = (first + step) % SEATS
                return
        self.ending = "played_out"

    def hand(self, seat: int) -> list[int]:
        return sorted(self.hands[seat])

    def hand_size(self, seat: int) -> int:
        return len(self.hands[seat])

    def won(self) -> list[list[list[int]]]:
        return [[trick for who, trick in self.taken if who == seat] for seat in range(SEATS)]

    def table(self) -> TricksTable:
        return {
            "kind": "tricks",
            "turn": self.turn,
            "discards": [{"seat": seat, "card": NAMES[card]} for seat, card in self.discards],
            "trick": [
                {"seat": seat, "card": NAMES[card]}
                for seat, card in zip(self.trick_seats, self.trick, strict=True)
            ],
            "won": [[names(trick) for trick in tricks] for tricks in self.won()],
        }

    def standings(self, seats: list[Standing]) -> list[Standing]:
        """Add each seat's trick points, which are public since tricks are won face up."""
        for standing, points in zip(seats, self.points(), strict=True):
            standing["trick_points"] = points
        return seats

    def points(self) -> list[int]:
        points = [0] * SEATS
        for winner, trick in self.taken:
            points[winner] += trick_points(trick, self.paid)
        return points

    def score(self) -> DealScore:
        return score_tricks(self.won(), self.paid)
