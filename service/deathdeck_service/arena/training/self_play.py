"""Plays many deals side by side, so that a network judges their positions in batches."""

from collections.abc import Callable
from random import Random

from deathdeck_service.arena.training.runs import Outputs, Play, Playing, Question, Run

Judge = Callable[[list[bytes]], list[Outputs]]
_AT_ONCE = 64


def play_deals(play: Play, deals: int, random: Random, present: Judge, past: Judge) -> list[Run]:
    runs, started = list[Run](), 0
    waiting: list[tuple[Playing, Question]] = []

    def go_on(playing: Playing, outputs: list[Outputs] | None) -> None:
        try:
            waiting.append((playing, next(playing) if outputs is None else playing.send(outputs)))
        except StopIteration as ended:
            runs.extend(run for run in ended.value if run.positions)

    while waiting or started < deals:
        while len(waiting) < _AT_ONCE and started < deals:
            started += 1
            go_on(play(random), None)
        asked, waiting = waiting, []
        for of_the_past, judge in ((False, present), (True, past)):
            group = [entry for entry in asked if entry[1].of_the_past == of_the_past]
            positions = [row for _, question in group for row in question.positions]
            outputs, first = judge(positions) if positions else [], 0
            for playing, question in group:
                go_on(playing, outputs[first : first + len(question.positions)])
                first += len(question.positions)
    return runs
