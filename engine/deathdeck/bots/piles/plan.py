"""Plans a whole turn: a beam search over the seat's own moves, widened while the budget lasts."""

from typing import Final

from deathdeck.bots.meter import Meter
from deathdeck.bots.network import Network, mix
from deathdeck.bots.piles.beliefs import Opponent
from deathdeck.bots.piles.features import HAND_FEATURES
from deathdeck.bots.piles.turn import TurnModel
from deathdeck.games.piles.state import PilesDeal
from deathdeck.moves import DRAW, FIRST_NON_PLAY, move_card

_FEW_WORLDS: Final = 4
_MANY_WORLDS: Final = 24
"""Sampled deals for a chance move: few if it is later in the plan, many if it is the next move."""


def _one_copy(card: int) -> int:
    """What one copy of a card adds to `Node.played`."""
    return 1 << 4 * card


class Node:
    """A position on the way through a turn."""

    def __init__(self, deal: PilesDeal, played: int, value: float, last: bool) -> None:
        self.deal = deal
        self.played = played
        """The cards played so far, four bits for each."""
        self.value = value
        self.last = last
        """Whether the plan ends here: another seat moves, or unseen cards come to hand."""
        self.children: list[tuple[int, Node]] = []
        self.width = 0
        """The width of the latest beam to reach it."""
        self.line: list[int] = []


class Planner:
    def __init__(self, model: TurnModel, network: Network, caution: float, meter: Meter) -> None:
        self._model = model
        self._network = network
        self._caution = caution
        self._meter = meter
        self.root = Node(model.world(0), 0, 0.0, False)
        self._fixed_sum = network.accumulate(model.fixed_features)
        self._nodes: dict[tuple[int, ...], Node] = {}
        self._hands: dict[int, int] = {}
        self._pruned = True

    def plan(self, widest: int = 1000) -> Node:
        """The best end of the turn that was found. Its `line` leads there."""
        width = 1
        best = self._search(width)
        while self._pruned and width < widest and not self._meter.spent():
            width *= 3
            found = self._search(width)
            if found.last and found.value > best.value:
                best = found
        return best

    def _search(self, width: int) -> Node:
        """The best end within a beam; or, if the budget runs out before any, the best node."""
        beam, best = [self.root], self.root
        self._pruned = False
        while beam:
            reached: list[Node] = []
            for node in beam:
                if not node.children and node is not self.root and self._meter.spent():
                    return best if best.last else beam[0]
                for move, after in self.expand(node):
                    if after.width != width:
                        after.width, after.line = width, [*node.line, move]
                        if not after.last:
                            reached.append(after)
                        elif not best.last or after.value > best.value:
                            best = after
            reached.sort(key=lambda node: -node.value)
            self._pruned = self._pruned or len(reached) > width
            beam = reached[:width]
        return best

    def expand(self, node: Node) -> list[tuple[int, Node]]:
        if not node.children:
            node.children = [
                (move, self.child(node, move)) for move in self._model.moves(node.deal)
            ]
        return node.children

    def child(self, node: Node, move: int) -> Node:
        model, before = self._model, node.deal
        if move == DRAW:
            value = self._evaluate(before, model.opponents, node.played)
            return Node(before, node.played, value, True)
        deal = before.after(move)
        if model.is_chance_move(before, move, deal):
            samples = _MANY_WORLDS if node is self.root else _FEW_WORLDS
            values = self.chance_values(node, move, samples)
            return Node(deal, 0, sum(values) / len(values), True)
        played = node.played + (_one_copy(move_card(move)) if move < FIRST_NON_PLAY else 0)
        last = model.finish(deal)
        key = (played, deal.turn, deal.open, deal.cover, deal.skip, deal.direction, int(last))
        key_in_full = (*key, *deal.accepts, *deal.penalties)
        if key_in_full not in self._nodes:
            value = self._evaluate(deal, model.opponents, played)
            self._nodes[key_in_full] = Node(deal, played, value, last)
        return self._nodes[key_in_full]

    def chance_values(self, node: Node, move: int, samples: int) -> list[float]:
        """Value a chance move in that many sampled deals, or in as many as there is time for."""
        opponents = self._model.opponents_after(node.deal, move)
        values: list[float] = []
        while len(values) < samples and (len(values) < _FEW_WORLDS or not self._meter.spent()):
            after = self._model.sample_move(node.deal, move, len(values))
            values.append(self._evaluate(after, opponents, -1))
        return values

    def match_win_chance(self) -> float:
        features = self._model.features(self.root.deal, self._model.opponents)
        return self._network.evaluate(self._network.accumulate(features), 1.0)

    def _evaluate(self, deal: PilesDeal, opponents: list[Opponent], played: int) -> float:
        """Value a position. `played` identifies the hand, or is -1 if it has gained cards."""
        model, network = self._model, self._network
        self._meter.used += 1
        if deal.ending:
            win, safe = model.expected_outcome(deal, opponents)
            # Going out beats any estimate, however near to 1.
            return mix(win, safe, self._caution) + (0.0 if deal.sizes[model.me] else 1.0)
        first = len(model.fixed_features)
        if played < 0 or played not in self._hands:
            self._hands[played] = self._fixed_sum + network.accumulate(
                model.hand_features(deal), first
            )
        table = network.accumulate(model.table_features(deal, opponents), first + HAND_FEATURES)
        return network.evaluate(self._hands[played] + table, self._caution)
