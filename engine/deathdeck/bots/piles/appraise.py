"""Every legal move's chance to win the deal, with the rest of the turn played as well as found."""

from random import Random

from deathdeck.bots.interface import Appraisal, Budget
from deathdeck.bots.meter import Meter
from deathdeck.bots.network import load_network
from deathdeck.bots.piles.beliefs import infer_beliefs
from deathdeck.bots.piles.endgame import MAX_CARDS, Solver
from deathdeck.bots.piles.hard import network_for
from deathdeck.bots.piles.plan import Node, Planner
from deathdeck.bots.piles.stakes import stakes_of
from deathdeck.bots.piles.turn import TurnModel
from deathdeck.moves import DRAW, LAY_DOWN
from deathdeck.types import Event, SeatView

_PLAN_ITERATIONS, _SOLVER_ITERATIONS = 500, 150
"""Iterations for the best plan of all, and for proving that one move wins."""
_WORLDS = 32
Plan = tuple[float, list[int]]
"""The value of a turn's end, and the moves that lead there."""


def appraise(view: SeatView, events: list[Event], random: Random) -> Appraisal:
    beliefs = infer_beliefs(view, events)
    me, network = beliefs.me, network_for(beliefs.table)
    model = TurnModel(beliefs, stakes_of(view), random)
    planner = Planner(model, load_network(network), 0.0, Meter(Budget(_PLAN_ITERATIONS)))
    root, chances, nodes = planner.root, dict[int, list[float]](), {}
    for move in root.deal.legal_moves(me):
        after = root.deal.after(move)
        if move == LAY_DOWN or (after.ending and move != DRAW):
            chances[move] = [model.sampled_outcome(after, world)[0] for world in range(_WORLDS)]
        elif move != DRAW and model.is_chance_move(root.deal, move, after):
            chances[move] = planner.chance_values(root, move, _WORLDS)
        else:
            nodes[move] = planner.child(root, move)
    chances |= {move: [value] for move, value in _best_turns(planner, nodes).items()}
    if beliefs.certain() and sum(root.deal.sizes) <= MAX_CARDS:
        for move in chances:
            if Solver(me, Meter(Budget(_SOLVER_ITERATIONS))).wins(root.deal, move):
                chances[move] = [1.0]
    # The planner puts a sure end above 1.
    return Appraisal(network, {m: [min(1.0, c) for c in found] for m, found in chances.items()})


def _best_turns(planner: Planner, nodes: dict[int, Node]) -> dict[int, float]:
    """Value each first move. Each also tries the best plan, so a mere change of order ties."""
    if not nodes:
        return {}
    planned = planner.plan()
    ends = {move: _finish(planner, node, [move], []) for move, node in nodes.items()}
    guides = [max(ends.values())[1], planned.line]
    for _ in range(2):
        for guide in guides:
            for move, node in nodes.items():
                ends[move] = max(ends[move], _finish(planner, node, [move], guide))
        guides = [line for line in [max(ends.values())[1]] if line not in guides]
    return {move: value for move, (value, _) in ends.items()}


def _finish(planner: Planner, node: Node, line: list[int], guide: list[int]) -> Plan:
    """Makes the guide's moves where it can, and otherwise the move that looks best."""
    rest = guide.copy()
    if line[0] in rest:
        rest.remove(line[0])
    while not node.last:
        legal = node.deal.legal_moves(node.deal.turn)
        move = next((move for move in rest if move in legal), None)
        if move is None:
            move, node = max(planner.expand(node), key=lambda choice: choice[1].value)
        else:
            rest.remove(move)
            node = dict(node.children).get(move) or planner.child(node, move)
        line.append(move)
    return node.value, line
