"""Spreads a contest's matches over processes."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from itertools import count

from deathdeck import Match
from deathdeck_service.arena.play import (
    ArenaError,
    Contest,
    Outcome,
    check_entrant,
    end_programs,
    play_match,
)


def run_contest(
    contest: Contest, deals: int, processes: int, on_deals: Callable[[int], object]
) -> list[Outcome]:
    """Play whole rounds until there are `deals` deals. `processes` does not change the result."""
    seats = len(contest.lineup)
    Match(contest.game, seats, contest.options, seed="")  # Refuses bad settings before any work.
    for name in contest.lineup:
        check_entrant(name)
    outcomes: list[Outcome] = []
    played = 0
    with closing(_matches(contest, processes)) as matches:
        while played < deals or len(outcomes) % seats:
            outcomes.append(next(matches))
            played += len(outcomes[-1].points)
            on_deals(len(outcomes[-1].points))
    return outcomes


def _exit_with_parent() -> None:
    """Make a pool's process exit when the arena is killed, so that its programs end too."""

    def wait() -> None:
        arena = multiprocessing.parent_process()
        assert arena is not None
        arena.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C need not wait for the match to end.
    threading.Thread(target=wait, daemon=True).start()


def _matches(contest: Contest, processes: int) -> Generator[Outcome, None, None]:
    """Every match of the contest, in order and without end."""
    numbers = count()
    if processes == 1:
        try:
            yield from (play_match(contest, number) for number in numbers)
        finally:
            end_programs()
    pool = ProcessPoolExecutor(processes, initializer=_exit_with_parent)
    try:
        ahead = deque(pool.submit(play_match, contest, next(numbers)) for _ in range(2 * processes))
        while True:
            yield ahead.popleft().result()
            ahead.append(pool.submit(play_match, contest, next(numbers)))
    except BrokenProcessPool:
        raise ArenaError("A process died in a match. Use --processes 1 to see why.") from None
    finally:
        pool.shutdown(cancel_futures=True)
