"""Plans a whole turn: a beam search over the seat's own moves, widened while the budget lasts."""

from random import Random
from typing import Final

from deathdeck.bots.meter import Meter
from deathdeck.bots.network import Network, mix, squash
from deathdeck.bots.piles.beliefs import Beliefs, Rival, seen_hand
from deathdeck.bots.piles.features import HAND_FEATURES, hand_features, table_features
from deathdeck.games.piles.rules import THREE_OF_DIAMONDS
from deathdeck.games.piles.score import COSTS
from deathdeck.games.piles.state import PILES_IN, PilesDeal
from deathdeck.moves import DRAW, FIRST_NON_PLAY, KNOCK, LAY_DOWN, PASS

_SMALL_HAND: Final = 6
"""Up to this size the order of the piles may decide the deal, so every order is tried."""
_FEW_WORLDS: Final = 3
_MANY_WORLDS: Final = 24
"""Sampled deals for a gamble: few when it is later in the plan, many when it is the next move."""
_MARGIN: Final = 40.0


def prospects(points: list[float], me: int) -> tuple[float, float]:
    """What the network's outputs stand for: a share of the win, and a squashed lead in points."""
    best, mine = min(points), points[me]
    lead = (sum(points) - mine) / (len(points) - 1) - mine
    return (1.0 / points.count(best) if mine == best else 0.0), squash(lead / _MARGIN)


def points_in(deal: PilesDeal, seat: int) -> int:
    return sum([COSTS[card] for card in deal.hand(seat)])


class Step:
    """A position on the way through a turn."""

    def __init__(self, deal: PilesDeal, played: int, worth: float, last: bool) -> None:
        self.deal = deal
        self.played = played
        """The cards played so far, four bits for each."""
        self.worth = worth
        self.last = last
        """Whether the plan ends here: another seat moves, or unseen cards come to hand."""
        self.next: list[tuple[int, Step]] = []
        self.width = 0
        """The width of the latest beam to reach it."""
        self.line: list[int] = []


class Planner:
    def __init__(
        self, beliefs: Beliefs, network: Network, caution: float, random: Random, meter: Meter
    ) -> None:
        self._me = beliefs.me
        self.rivals = beliefs.rivals()
        self._worlds = [beliefs.sample(random)]
        self._beliefs = beliefs
        self._network = network
        self._caution = caution
        self._random = random
        self._meter = meter
        self._root = Step(self._worlds[0], 0, 0.0, False)
        self._steps: dict[tuple[int, ...], Step] = {}
        self._hands: dict[int, int] = {}
        self._pruned = True

    def plan(self, widest: int = 1000) -> Step:
        """The best end of the turn that was found. Its `line` leads there."""
        width = 1
        best = self._search(width)
        while self._pruned and width < widest and not self._meter.spent():
            width *= 3
            found = self._search(width)
            if found.last and found.worth > best.worth:
                best = found
        return best

    def _search(self, width: int) -> Step:
        """The best end within a beam; or, if the budget runs out before any, the best step."""
        beam, best = [self._root], self._root
        self._pruned = False
        while beam:
            reached: list[Step] = []
            for step in beam:
                if not step.next:
                    if step is not self._root and self._meter.spent():
                        return best if best.last else beam[0]
                    step.next = [(move, self._follow(step, move)) for move in self._moves(step)]
                for move, after in step.next:
                    if after.width != width:
                        after.width, after.line = width, [*step.line, move]
                        if not after.last:
                            reached.append(after)
                        elif not best.last or after.worth > best.worth:
                            best = after
            reached.sort(key=lambda step: -step.worth)
            self._pruned = self._pruned or len(reached) > width
            beam = reached[:width]
        return best

    def _moves(self, step: Step) -> list[int]:
        """The moves worth trying. With a large hand, the pile with the least choice comes first."""
        deal = step.deal
        moves = [move for move in deal.legal_moves(self._me) if move != LAY_DOWN]
        if moves[0] == KNOCK:
            return [KNOCK]
        if deal.sizes[self._me] <= _SMALL_HAND or len(PILES_IN[deal.owed()]) < 2:
            return moves
        choices = [0] * 8
        for move in moves:
            choices[move >> 6 & 7] += 1
        pile = choices.index(min([count for count in choices if count]))
        return [move for move in moves if move >> 6 & 7 == pile or self._swaps(move)]

    def _swaps(self, move: int) -> bool:
        return move & 63 == THREE_OF_DIAMONDS and self._root.deal.rules.hands_pass

    def _follow(self, step: Step, move: int) -> Step:
        me, before = self._me, step.deal
        if move == DRAW:
            return Step(before, step.played, self._judge(before, self.rivals, step.played), True)
        deal = before.copy()
        deal.apply(me, move)
        if not deal.ending and (self._swaps(move) or len(deal.stock) < len(before.stock)):
            return Step(deal, 0, self._gamble(step, move), True)
        played = step.played + (1 << 4 * (move & 63) if move < FIRST_NON_PLAY else 0)
        last = bool(deal.ending) or deal.turn != me
        if not last and not deal.held[me] & deal.wanted():
            forced = deal.legal_moves(me)[0]
            if forced == DRAW:
                last = True
            elif forced in (KNOCK, PASS):
                deal.apply(me, forced)
                last = True
        key = (played, deal.turn, deal.open, deal.cover, deal.skip, deal.direction, int(last))
        key_in_full = (*key, *deal.accepts, *deal.penalties)
        if key_in_full not in self._steps:
            worth = self._judge(deal, self.rivals, played)
            self._steps[key_in_full] = Step(deal, played, worth, last)
        return self._steps[key_in_full]

    def _gamble(self, step: Step, move: int) -> float:
        """The mean worth of a move that brings unseen cards. All such moves meet the same ones."""
        me, before, rivals, total = self._me, step.deal, self.rivals, 0.0
        if self._swaps(move):
            given = before.counts[me].copy()
            given[THREE_OF_DIAMONDS] -= 1
            rivals = rivals.copy()
            rivals[me] = seen_hand(given)
            rivals.insert(0, rivals.pop())
        worlds = self._sampled(_MANY_WORLDS if step is self._root else _FEW_WORLDS)
        for world in worlds:
            deal = before.copy()
            if len(deal.stock) == len(world.stock):  # Else T4 has just refilled it.
                deal.stock = world.stock.copy()
            giver = (me - 1) % deal.seats
            deal.counts[giver], deal.held[giver] = world.counts[giver].copy(), world.held[giver]
            deal.apply(me, move)
            total += self._judge(deal, rivals, -1)
        return total / len(worlds)

    def _sampled(self, count: int) -> list[PilesDeal]:
        """The first `count` sampled deals, or as many as there was time for."""
        while len(self._worlds) < count:
            if len(self._worlds) >= _FEW_WORLDS and self._meter.spent():
                break
            self._worlds.append(self._beliefs.sample(self._random))
        return self._worlds[:count]

    def _judge(self, deal: PilesDeal, rivals: list[Rival], played: int) -> float:
        """`played` identifies the hand, or is -1 when it has taken in other cards."""
        me, network = self._me, self._network
        self._meter.used += 1
        if deal.ending:
            points = [rival.points for rival in rivals]
            points[me] = float(points_in(deal, me))
            win, safe = prospects(points, me)
            # A sure end beats any estimate, however near to 1.
            return mix(win, safe, self._caution) + (0.0 if deal.sizes[me] else 1.0)
        if played < 0 or played not in self._hands:
            self._hands[played] = network.weigh(hand_features(deal.counts[me], deal.held[me]))
        table = table_features(deal, me, rivals, self._beliefs.unseen)
        weighed = self._hands[played] + network.weigh(table, HAND_FEATURES)
        return network.worth(weighed, self._caution)
