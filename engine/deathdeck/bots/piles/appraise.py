"""Every legal move's chance to win the deal, with the rest of the turn played as well as found."""

from random import Random

from deathdeck.bots.interface import Appraisal, Budget
from deathdeck.bots.meter import Meter
from deathdeck.bots.network import shipped
from deathdeck.bots.piles.beliefs import Beliefs
from deathdeck.bots.piles.ending import MOST_CARDS, Solver
from deathdeck.bots.piles.hard import network_for
from deathdeck.bots.piles.plan import Planner, Step, points_in, prospects
from deathdeck.moves import DRAW, LAY_DOWN
from deathdeck.types import Event, SeatView

_PLANNING, _PROVING = 500, 150
"""Iterations for the best plan of all, and for proving that one move wins."""
_WORLDS, _LATER_WORLDS = 32, 6
Ending = tuple[float, list[int]]
"""The worth of a turn's end, and the moves that lead there."""


def appraise(view: SeatView, events: list[Event], random: Random) -> Appraisal:
    beliefs, meter = Beliefs(view, events), Meter(Budget(_PLANNING))
    me, network = beliefs.me, network_for(beliefs.table)
    planner = Planner(beliefs, shipped(network), 0.0, random, meter)
    planner.few_worlds, worlds = _LATER_WORLDS, planner.sampled(_WORLDS)
    root, chances, steps = planner.root, dict[int, list[float]](), {}
    for move in root.deal.legal_moves(me):
        after = root.deal.copy()
        after.apply(me, move)
        if move == LAY_DOWN or (after.ending and move != DRAW):
            own, hands = float(points_in(after, me)), range(after.seats)
            ends = [[own if n == me else points_in(w, n) for n in hands] for w in worlds]
            chances[move] = [prospects(points, me)[0] for points in ends]
        elif move != DRAW and planner.is_gamble(root.deal, move, after):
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
