"""Plays many deals side by side, so that a network evaluates their positions in batches."""

from collections.abc import Callable
from random import Random

from deathdeck_service.arena.training.trajectories import Episode, Outputs, Play, Query, Trajectory

Evaluator = Callable[[list[bytes]], list[Outputs]]
_PARALLEL_DEALS = 64


def play_deals(
    play: Play, deals: int, random: Random, present: Evaluator, past: Evaluator
) -> list[Trajectory]:
    trajectories, started = list[Trajectory](), 0
    waiting: list[tuple[Episode, Query]] = []

    def advance(episode: Episode, outputs: list[Outputs] | None) -> None:
        try:
            waiting.append((episode, next(episode) if outputs is None else episode.send(outputs)))
        except StopIteration as ended:
            trajectories.extend(trajectory for trajectory in ended.value if trajectory.positions)

    while waiting or started < deals:
        while len(waiting) < _PARALLEL_DEALS and started < deals:
            started += 1
            advance(play(random), None)
        asked, waiting = waiting, []
        for for_past_network, evaluate in ((False, present), (True, past)):
            group = [entry for entry in asked if entry[1].for_past_network == for_past_network]
            positions = [row for _, query in group for row in query.positions]
            outputs, first = evaluate(positions) if positions else [], 0
            for episode, query in group:
                advance(episode, outputs[first : first + len(query.positions)])
                first += len(query.positions)
    return trajectories
