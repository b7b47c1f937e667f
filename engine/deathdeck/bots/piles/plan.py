"""Plans a whole turn: a beam search over the seat's own moves, widened while the budget lasts."""

from random import Random
from typing import Final

from deathdeck.bots.meter import Meter
from deathdeck.bots.network import Network, mix, squash
from deathdeck.bots.piles.beliefs import Beliefs, Rival, seen_hand
from deathdeck.bots.piles.features import HAND_FEATURES, hand_features, table_features
from deathdeck.games.piles.lookups import PILES_IN
from deathdeck.games.piles.rules import THREE_OF_DIAMONDS
from deathdeck.games.piles.state import PilesDeal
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
    costs = deal.rules.costs
    return sum([costs[card] for card in deal.hand(seat)])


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
        self.root = Step(self._worlds[0], 0, 0.0, False)
        self._steps: dict[tuple[int, ...], Step] = {}
        self._hands: dict[int, int] = {}
        self._pruned = True
        self.few_worlds = _FEW_WORLDS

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
        beam, best = [self.root], self.root
        self._pruned = False
        while beam:
            reached: list[Step] = []
            for step in beam:
                if not step.next and step is not self.root and self._meter.spent():
                    return best if best.last else beam[0]
                for move, after in self.onward(step):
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

    def onward(self, step: Step) -> list[tuple[int, Step]]:
        if not step.next:
            step.next = [(move, self.follow(step, move)) for move in self._moves(step)]
        return step.next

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
        return move & 63 == THREE_OF_DIAMONDS and self.root.deal.rules.hands_pass

    def follow(self, step: Step, move: int) -> Step:
        me, before = self._me, step.deal
        if move == DRAW:
            return Step(before, step.played, self._judge(before, self.rivals, step.played), True)
        deal = before.copy()
        deal.apply(me, move)
        if not deal.ending and self.is_gamble(before, move, deal):
            worths = self.gamble(step, move, _MANY_WORLDS if step is self.root else self.few_worlds)
            return Step(deal, 0, sum(worths) / len(worths), True)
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

    def is_gamble(self, before: PilesDeal, move: int, after: PilesDeal) -> bool:
        """Whether it brings unseen cards to hand."""
        left = before.sizes[self._me] - (1 if move < FIRST_NON_PLAY else 0)
        return self._swaps(move) or after.sizes[self._me] > left

    def gamble(self, step: Step, move: int, samples: int) -> list[float]:
        """Its worth in each sampled deal. All such moves meet the same ones."""
        me, before, rivals = self._me, step.deal, self.rivals
        worths: list[float] = []
        if self._swaps(move):
            given = before.counts[me].copy()
            given[THREE_OF_DIAMONDS] -= 1
            rivals = rivals.copy()
            rivals[me] = seen_hand(given, self._beliefs.costs)
            rivals.insert(0, rivals.pop())
        for world in self.sampled(samples):
            deal = before.copy()
            deal.key = world.key
            if len(deal.stock) == len(world.stock):  # Else T4 has just refilled it.
                deal.stock = world.stock.copy()
            giver = (me - 1) % deal.seats
            deal.counts[giver], deal.held[giver] = world.counts[giver].copy(), world.held[giver]
            deal.apply(me, move)
            worths.append(self._judge(deal, rivals, -1))
        return worths

    def sampled(self, count: int) -> list[PilesDeal]:
        """The first `count` sampled deals, or as many as there was time for."""
        while len(self._worlds) < count:
            if len(self._worlds) >= _FEW_WORLDS and self._meter.spent():
                break
            self._worlds.append(self._beliefs.sample(self._random))
        return self._worlds[:count]

    def _judge(self, deal: PilesDeal, rivals: list[Rival], played: int) -> float:
        """`played` identifies the hand, or is -1 when it has taken in other cards."""
        me, network, costs = self._me, self._network, self._beliefs.costs
        self._meter.used += 1
        if deal.ending:
            points = [rival.points for rival in rivals]
            points[me] = sum([costs[card] for card in deal.hand(me)], 0.0)
            win, safe = prospects(points, me)
            # A sure end beats any estimate, however near to 1.
            return mix(win, safe, self._caution) + (0.0 if deal.sizes[me] else 1.0)
        if played < 0 or played not in self._hands:
            self._hands[played] = network.weigh(
                hand_features(deal.counts[me], deal.held[me], costs)
            )
        table = table_features(deal, me, rivals, self._beliefs.unseen)
        weighed = self._hands[played] + network.weigh(table, HAND_FEATURES)
        return network.worth(weighed, self._caution)
