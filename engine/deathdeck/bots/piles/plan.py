"""Plans a whole turn: a beam search over the seat's own moves, widened while the budget lasts."""

from typing import Final

from deathdeck.bots.meter import Meter
from deathdeck.bots.network import Network, mix
from deathdeck.bots.piles.beliefs import Rival
from deathdeck.bots.piles.features import HAND_FEATURES
from deathdeck.bots.piles.outlook import Outlook
from deathdeck.games.piles.state import PilesDeal
from deathdeck.moves import DRAW, FIRST_NON_PLAY, move_card

_FEW_WORLDS: Final = 4
_MANY_WORLDS: Final = 24
"""Sampled deals for a gamble: few when it is later in the plan, many when it is the next move."""


def _one_copy(card: int) -> int:
    """What one copy of a card adds to `Step.played`."""
    return 1 << 4 * card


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
    def __init__(self, outlook: Outlook, network: Network, caution: float, meter: Meter) -> None:
        self._outlook = outlook
        self._network = network
        self._caution = caution
        self._meter = meter
        self.root = Step(outlook.world(0), 0, 0.0, False)
        self._settled = network.weigh(outlook.settled)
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
            step.next = [(move, self.follow(step, move)) for move in self._outlook.moves(step.deal)]
        return step.next

    def follow(self, step: Step, move: int) -> Step:
        outlook, before = self._outlook, step.deal
        if move == DRAW:
            return Step(before, step.played, self._judge(before, outlook.rivals, step.played), True)
        deal = before.after(move)
        if outlook.is_gamble(before, move, deal):
            worths = self.gamble(step, move, _MANY_WORLDS if step is self.root else _FEW_WORLDS)
            return Step(deal, 0, sum(worths) / len(worths), True)
        played = step.played + (_one_copy(move_card(move)) if move < FIRST_NON_PLAY else 0)
        last = outlook.finish(deal)
        key = (played, deal.turn, deal.open, deal.cover, deal.skip, deal.direction, int(last))
        key_in_full = (*key, *deal.accepts, *deal.penalties)
        if key_in_full not in self._steps:
            worth = self._judge(deal, outlook.rivals, played)
            self._steps[key_in_full] = Step(deal, played, worth, last)
        return self._steps[key_in_full]

    def gamble(self, step: Step, move: int, samples: int) -> list[float]:
        """Its worth in that many sampled deals, or in as many as there is time for."""
        rivals = self._outlook.rivals_after(step.deal, move)
        worths: list[float] = []
        while len(worths) < samples and (len(worths) < _FEW_WORLDS or not self._meter.spent()):
            worths.append(
                self._judge(self._outlook.gamble(step.deal, move, len(worths)), rivals, -1)
            )
        return worths

    def chance_of_the_match(self) -> float:
        features = self._outlook.features(self.root.deal, self._outlook.rivals)
        return self._network.worth(self._network.weigh(features), 1.0)

    def _judge(self, deal: PilesDeal, rivals: list[Rival], played: int) -> float:
        """`played` identifies the hand, or is -1 when it has taken in other cards."""
        outlook, network = self._outlook, self._network
        self._meter.used += 1
        if deal.ending:
            win, safe = outlook.at_the_end(deal, rivals)
            # Going out beats any estimate, however near to 1.
            return mix(win, safe, self._caution) + (0.0 if deal.sizes[outlook.me] else 1.0)
        first = len(outlook.settled)
        if played < 0 or played not in self._hands:
            self._hands[played] = self._settled + network.weigh(outlook.of_hand(deal), first)
        table = network.weigh(outlook.of_table(deal, rivals), first + HAND_FEATURES)
        return network.worth(self._hands[played] + table, self._caution)
