"""A model of one seat's turn for the search: its moves, and where they lead."""

from random import Random
from typing import Final

from deathdeck.bits import BITS, highest_bit
from deathdeck.bots.piles.beliefs import Beliefs, Opponent, known_hand
from deathdeck.bots.piles.features import hand_features, table_features, unseen_features
from deathdeck.bots.piles.stakes import Stakes
from deathdeck.games.piles.lookups import PILES_IN
from deathdeck.games.piles.rules import THREE_OF_DIAMONDS
from deathdeck.games.piles.state import PilesDeal
from deathdeck.moves import DRAW, FIRST_NON_PLAY, KNOCK, LAY_DOWN, PASS, move_card, move_pile

_SMALL_HAND: Final = 6
"""Up to this size the order of the piles may decide the deal, so every order is tried."""
_LAY_DOWN_MARGIN: Final = 0.2
"""Allows for sampled hands costing more than real ones, which shed costly cards first."""


class TurnModel:
    def __init__(self, beliefs: Beliefs, stakes: Stakes, random: Random) -> None:
        self.me = beliefs.me
        self.beliefs = beliefs
        self.opponents = beliefs.opponents()
        self.fixed_features = stakes.features + unseen_features(beliefs.table, beliefs.unseen)
        """The first features, which no move of the turn changes."""
        self._stakes = stakes
        self._random = random
        self._worlds: list[PilesDeal] = []

    def world(self, number: int) -> PilesDeal:
        """Return a sampled deal (a determinization). All moves are tried on the same ones."""
        while len(self._worlds) <= number:
            self._worlds.append(self.beliefs.sample(self._random))
        return self._worlds[number]

    def moves(self, deal: PilesDeal) -> list[int]:
        """List the moves to try. With a large hand, only those on the pile with least choice."""
        moves = [move for move in deal.legal_moves(self.me) if move != LAY_DOWN]
        if moves[0] == KNOCK:
            return [KNOCK]
        if deal.sizes[self.me] <= _SMALL_HAND or len(PILES_IN[deal.playable_piles()]) < 2:
            return moves
        choices = [0] * 8
        for move in moves:
            choices[move_pile(move)] += 1
        pile = choices.index(min([count for count in choices if count]))
        return [move for move in moves if move_pile(move) == pile or self._passes_hands(move)]

    def _passes_hands(self, move: int) -> bool:
        return move_card(move) == THREE_OF_DIAMONDS and self.beliefs.table.rules.hands_pass

    def is_chance_move(self, before: PilesDeal, move: int, after: PilesDeal) -> bool:
        """Whether the move brings unseen cards to hand."""
        left = before.sizes[self.me] - (1 if move < FIRST_NON_PLAY else 0)
        return not after.ending and (self._passes_hands(move) or after.sizes[self.me] > left)

    def finish(self, deal: PilesDeal) -> bool:
        """Knocks or passes if nothing else is left. Returns whether the plan must end here."""
        if deal.ending or deal.turn != self.me:
            return True
        if deal.held[self.me] & deal.playable_cards():
            return False
        forced = deal.legal_moves(self.me)[0]
        if forced in (KNOCK, PASS):
            deal.apply(self.me, forced)
        return forced in (KNOCK, PASS, DRAW)

    def opponents_after(self, before: PilesDeal, move: int) -> list[Opponent]:
        if not self._passes_hands(move):
            return self.opponents
        given, opponents = before.counts[self.me].copy(), self.opponents.copy()
        given[THREE_OF_DIAMONDS] -= 1
        opponents[self.me] = known_hand(given, self.beliefs.costs)
        opponents.insert(0, opponents.pop())
        return opponents

    def sample_move(self, before: PilesDeal, move: int, number: int) -> PilesDeal:
        """Make a chance move in one of the sampled deals."""
        world, deal = self.world(number), before.copy()
        deal.key = world.key
        if len(deal.stock) == len(world.stock):  # Else T4 has just refilled it.
            deal.stock = world.stock.copy()
        giver = (self.me - 1) % deal.seats
        deal.counts[giver], deal.held[giver] = world.counts[giver].copy(), world.held[giver]
        deal.apply(self.me, move)
        self.finish(deal)
        return deal

    def hand_features(self, deal: PilesDeal) -> list[int]:
        return hand_features(deal.counts[self.me], deal.held[self.me], self.beliefs.costs)

    def table_features(self, deal: PilesDeal, opponents: list[Opponent]) -> list[int]:
        return table_features(deal, self.me, opponents, self.beliefs.unseen, self.points_in(deal))

    def features(self, deal: PilesDeal, opponents: list[Opponent]) -> list[int]:
        return self.fixed_features + self.hand_features(deal) + self.table_features(deal, opponents)

    def points_in(self, deal: PilesDeal, seat: int = -1) -> float:
        seat = self.me if seat < 0 else seat
        counts, rest, costs, points = deal.counts[seat], deal.held[seat], self.beliefs.costs, 0.0
        while rest:
            card = highest_bit(rest)
            rest ^= BITS[card]
            points += counts[card] * costs[card]
        return points

    def expected_outcome(self, deal: PilesDeal, opponents: list[Opponent]) -> tuple[float, float]:
        """The outcome values of a deal that has ended, with the other hands still unseen."""
        points = [opponent.points for opponent in opponents]
        points[self.me] = self.points_in(deal)
        return self._stakes.outcome_values(points)

    def sampled_outcome(self, deal: PilesDeal, number: int) -> tuple[float, float]:
        """The same, with the other hands as in one of the sampled deals."""
        world = self.world(number)
        points = [self.points_in(world, seat) for seat in range(deal.seats)]
        points[self.me] = self.points_in(deal)
        return self._stakes.outcome_values(points)

    def should_lay_down(self, deal: PilesDeal, playing_on: float) -> bool:
        """Whether laying down wins the match more often than playing on.

        It costs 100 points or more, and so mostly ends the match.
        """
        enough = playing_on + _LAY_DOWN_MARGIN * (1.0 - playing_on)
        if self.expected_outcome(deal, self.opponents)[1] <= enough:
            return False
        return sum([self.sampled_outcome(deal, number)[1] for number in range(24)]) / 24 > enough
