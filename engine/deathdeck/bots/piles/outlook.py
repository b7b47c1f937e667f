"""One seat's turn as it looks before any unseen card comes: its moves, and where they lead."""

from random import Random
from typing import Final

from deathdeck.bits import BITS, highest_bit
from deathdeck.bots.piles.beliefs import Beliefs, Rival, seen_hand
from deathdeck.bots.piles.features import hand_features, table_features, unseen_features
from deathdeck.bots.piles.stakes import Stakes
from deathdeck.games.piles.lookups import PILES_IN
from deathdeck.games.piles.rules import THREE_OF_DIAMONDS
from deathdeck.games.piles.state import PilesDeal
from deathdeck.moves import DRAW, FIRST_NON_PLAY, KNOCK, LAY_DOWN, PASS, move_card, move_pile

_SMALL_HAND: Final = 6
"""Up to this size the order of the piles may decide the deal, so every order is tried."""
_DOUBT: Final = 0.2
"""Sampled hands are dearer than real ones, whose holders shed their dear cards first."""


class Outlook:
    def __init__(self, beliefs: Beliefs, stakes: Stakes, random: Random) -> None:
        self.me = beliefs.me
        self.beliefs = beliefs
        self.rivals = beliefs.rivals()
        self.settled = stakes.features + unseen_features(beliefs.table, beliefs.unseen)
        """The first features, which no move of the turn changes."""
        self._stakes = stakes
        self._random = random
        self._worlds: list[PilesDeal] = []

    def world(self, number: int) -> PilesDeal:
        """A sampled deal. All moves meet the same ones."""
        while len(self._worlds) <= number:
            self._worlds.append(self.beliefs.sample(self._random))
        return self._worlds[number]

    def moves(self, deal: PilesDeal) -> list[int]:
        """Those worth trying. With a large hand, the pile with the least choice comes first."""
        moves = [move for move in deal.legal_moves(self.me) if move != LAY_DOWN]
        if moves[0] == KNOCK:
            return [KNOCK]
        if deal.sizes[self.me] <= _SMALL_HAND or len(PILES_IN[deal.playable_piles()]) < 2:
            return moves
        choices = [0] * 8
        for move in moves:
            choices[move_pile(move)] += 1
        pile = choices.index(min([count for count in choices if count]))
        return [move for move in moves if move_pile(move) == pile or self._swaps(move)]

    def _swaps(self, move: int) -> bool:
        return move_card(move) == THREE_OF_DIAMONDS and self.beliefs.table.rules.hands_pass

    def is_gamble(self, before: PilesDeal, move: int, after: PilesDeal) -> bool:
        """Whether it brings unseen cards to hand."""
        left = before.sizes[self.me] - (1 if move < FIRST_NON_PLAY else 0)
        return not after.ending and (self._swaps(move) or after.sizes[self.me] > left)

    def finish(self, deal: PilesDeal) -> bool:
        """Knocks or passes if nothing else is left. Tells whether the plan must end here."""
        if deal.ending or deal.turn != self.me:
            return True
        if deal.held[self.me] & deal.playable_cards():
            return False
        forced = deal.legal_moves(self.me)[0]
        if forced in (KNOCK, PASS):
            deal.apply(self.me, forced)
        return forced in (KNOCK, PASS, DRAW)

    def rivals_after(self, before: PilesDeal, move: int) -> list[Rival]:
        if not self._swaps(move):
            return self.rivals
        given, rivals = before.counts[self.me].copy(), self.rivals.copy()
        given[THREE_OF_DIAMONDS] -= 1
        rivals[self.me] = seen_hand(given, self.beliefs.costs)
        rivals.insert(0, rivals.pop())
        return rivals

    def gamble(self, before: PilesDeal, move: int, number: int) -> PilesDeal:
        """Where such a move leads in one of the sampled deals."""
        world, deal = self.world(number), before.copy()
        deal.key = world.key
        if len(deal.stock) == len(world.stock):  # Else T4 has just refilled it.
            deal.stock = world.stock.copy()
        giver = (self.me - 1) % deal.seats
        deal.counts[giver], deal.held[giver] = world.counts[giver].copy(), world.held[giver]
        deal.apply(self.me, move)
        self.finish(deal)
        return deal

    def of_hand(self, deal: PilesDeal) -> list[int]:
        return hand_features(deal.counts[self.me], deal.held[self.me], self.beliefs.costs)

    def of_table(self, deal: PilesDeal, rivals: list[Rival]) -> list[int]:
        return table_features(deal, self.me, rivals, self.beliefs.unseen, self.points_in(deal))

    def features(self, deal: PilesDeal, rivals: list[Rival]) -> list[int]:
        return self.settled + self.of_hand(deal) + self.of_table(deal, rivals)

    def points_in(self, deal: PilesDeal, seat: int = -1) -> float:
        seat = self.me if seat < 0 else seat
        counts, rest, costs, points = deal.counts[seat], deal.held[seat], self.beliefs.costs, 0.0
        while rest:
            card = highest_bit(rest)
            rest ^= BITS[card]
            points += counts[card] * costs[card]
        return points

    def at_the_end(self, deal: PilesDeal, rivals: list[Rival]) -> tuple[float, float]:
        """The prospects of a deal that has ended, with the other hands still unseen."""
        points = [rival.points for rival in rivals]
        points[self.me] = self.points_in(deal)
        return self._stakes.prospects(points)

    def if_counted(self, deal: PilesDeal, number: int) -> tuple[float, float]:
        """The same, with the other hands as in one of the sampled deals."""
        world = self.world(number)
        points = [self.points_in(world, seat) for seat in range(deal.seats)]
        points[self.me] = self.points_in(deal)
        return self._stakes.prospects(points)

    def should_lay_down(self, deal: PilesDeal, playing_on: float) -> bool:
        """It costs 100 points or more, and so mostly ends the match: only that chance counts."""
        enough = playing_on + _DOUBT * (1.0 - playing_on)
        if self.at_the_end(deal, self.rivals)[1] <= enough:
            return False
        return sum([self.if_counted(deal, number)[1] for number in range(24)]) / 24 > enough
