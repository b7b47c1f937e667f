"""Every legal move's chance to win the deal, with the rest of the turn played as well as found."""

from random import Random

from deathdeck.bots.interface import Appraisal, Budget
from deathdeck.bots.meter import Meter
from deathdeck.bots.network import shipped
from deathdeck.bots.piles.beliefs import believe
from deathdeck.bots.piles.ending import MOST_CARDS, Solver
from deathdeck.bots.piles.hard import network_for
from deathdeck.bots.piles.outlook import Outlook
from deathdeck.bots.piles.plan import Planner, Step
from deathdeck.bots.piles.stakes import stakes_of
from deathdeck.moves import DRAW, LAY_DOWN
from deathdeck.types import Event, SeatView

_PLANNING, _PROVING = 500, 150
"""Iterations for the best plan of all, and for proving that one move wins."""
_WORLDS = 32
Ending = tuple[float, list[int]]
"""The worth of a turn's end, and the moves that lead there."""


def appraise(view: SeatView, events: list[Event], random: Random) -> Appraisal:
    beliefs = believe(view, events)
    me, network = beliefs.me, network_for(beliefs.table)
    outlook = Outlook(beliefs, stakes_of(view), random)
    planner = Planner(outlook, shipped(network), 0.0, Meter(Budget(_PLANNING)))
    root, chances, steps = planner.root, dict[int, list[float]](), {}
    for move in root.deal.legal_moves(me):
        after = root.deal.after(move)
        if move == LAY_DOWN or (after.ending and move != DRAW):
            chances[move] = [outlook.if_counted(after, world)[0] for world in range(_WORLDS)]
        elif move != DRAW and outlook.is_gamble(root.deal, move, after):
            chances[move] = planner.gamble(root, move, _WORLDS)
        else:
            steps[move] = planner.follow(root, move)
    chances |= {move: [worth] for move, worth in _best_turns(planner, steps).items()}
    if beliefs.certain() and sum(root.deal.sizes) <= MOST_CARDS:
        for move in chances:
            if Solver(me, Meter(Budget(_PROVING))).wins(root.deal, move):
                chances[move] = [1.0]
    # The planner puts a sure end above 1.
    return Appraisal(network, {m: [min(1.0, c) for c in found] for m, found in chances.items()})


def _best_turns(planner: Planner, steps: dict[int, Step]) -> dict[int, float]:
    """Each first move also tries the best plan of any, so that a mere change of order ties."""
    if not steps:
        return {}
    planned = planner.plan()
    ends = {move: _finish(planner, step, [move], []) for move, step in steps.items()}
    guides = [max(ends.values())[1], planned.line]
    for _ in range(2):
        for guide in guides:
            for move, step in steps.items():
                ends[move] = max(ends[move], _finish(planner, step, [move], guide))
        guides = [line for line in [max(ends.values())[1]] if line not in guides]
    return {move: worth for move, (worth, _) in ends.items()}


def _finish(planner: Planner, step: Step, line: list[int], guide: list[int]) -> Ending:
    """Makes the guide's moves where it can, and otherwise the move that looks best."""
    rest = guide.copy()
    if line[0] in rest:
        rest.remove(line[0])
    while not step.last:
        legal = step.deal.legal_moves(step.deal.turn)
        move = next((move for move in rest if move in legal), None)
        if move is None:
            move, step = max(planner.onward(step), key=lambda choice: choice[1].worth)
        else:
            rest.remove(move)
            step = dict(step.next).get(move) or planner.follow(step, move)
        line.append(move)
    return step.worth, line
