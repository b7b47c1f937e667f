"""Solves an endgame of two seats with no stock, where nothing is hidden any more."""

from typing import Final

from deathdeck.bots.meter import Meter
from deathdeck.games.piles.state import PilesDeal

MAX_CARDS: Final = 20
"""With more in the two hands, a proof is out of reach."""


class Solver:
    def __init__(self, me: int, meter: Meter) -> None:
        self._me = me
        self._meter = meter
        self._known: dict[tuple[int, ...], bool] = {}

    def winning_move(self, deal: PilesDeal, planned: int) -> int:
        """A move that wins against any defence, the planned one first. Failing that, `planned`."""
        if sum(deal.sizes) <= MAX_CARDS:
            for move in [planned, *deal.legal_moves(self._me)]:
                if self.wins(deal, move):
                    return move
        return planned

    def wins(self, before: PilesDeal, move: int) -> bool:
        """Whether the win is proved. Once the budget is spent, nothing is."""
        if self._meter.spent():
            return False
        self._meter.used += 1
        deal = before.after(move)
        if deal.ending:
            points = deal.points()
            return points[self._me] < points[1 - self._me]
        key = (
            *(deal.turn, deal.open, deal.cover, deal.skip % 2, deal.idle_turns),
            *(deal.knocks + deal.accepts + deal.penalties + deal.penalty_from),
            *[pile[-1] for pile in deal.piles if pile],
            *(deal.counts[0] + deal.counts[1]),
        )
        if key not in self._known:
            self._known[key] = self._is_won(deal)
        return self._known[key]

    def _is_won(self, deal: PilesDeal) -> bool:
        """One of this seat's moves must win, and all of the other's must lose."""
        mine = deal.turn == self._me
        for move in deal.legal_moves(deal.turn):
            if self.wins(deal, move) == mine:
                return mine
        return not mine
