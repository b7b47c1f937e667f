"""Spreads a contest's matches over processes."""

from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from itertools import count

from deathdeck import Match
from deathdeck_service.arena.play import ArenaError, Contest, Outcome, load_bot, play_match


def run_contest(
    contest: Contest, deals: int, processes: int, on_deals: Callable[[int], object]
) -> list[Outcome]:
    """Play whole rounds until there are `deals` deals. `processes` does not change the result."""
    seats = len(contest.lineup)
    Match(contest.game, seats, contest.options, seed="")  # Refuses bad settings before any work.
    for name in contest.lineup:
        load_bot(name)
    outcomes: list[Outcome] = []
    played = 0
    with closing(_matches(contest, processes)) as matches:
        while played < deals or len(outcomes) % seats:
            outcomes.append(next(matches))
            played += len(outcomes[-1].points)
            on_deals(len(outcomes[-1].points))
    return outcomes


def _matches(contest: Contest, processes: int) -> Generator[Outcome, None, None]:
    """Every match of the contest, in order and without end."""
    numbers = count()
    if processes == 1:
        yield from (play_match(contest, number) for number in numbers)
    pool = ProcessPoolExecutor(processes)
    try:
        ahead = deque(pool.submit(play_match, contest, next(numbers)) for _ in range(2 * processes))
        while True:
            yield ahead.popleft().result()
            ahead.append(pool.submit(play_match, contest, next(numbers)))
    except BrokenProcessPool:
        raise ArenaError("A process died in a match. Use --processes 1 to see why.") from None
    finally:
        pool.shutdown(cancel_futures=True)
