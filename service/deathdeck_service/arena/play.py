"""One match between named bots."""

import importlib
import sys
import time
import traceback
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from random import Random

from deathdeck import (
    Event,
    IllegalMove,
    InvalidInput,
    Match,
    Move,
    Options,
    SeatView,
    visible_events,
)
from deathdeck.bots import LEVELS, Bot, Budget
from deathdeck_service.arena.programs import PREFIX, Program, ProgramFault, read_command

MOVE_SECONDS = 10.0
_PROGRAMS: dict[tuple[str, int], Program] = {}
"""The programs that this process started, by name and by place in the lineup."""


class ArenaError(Exception):
    """A bot that cannot be entered, or that failed at the table."""


@dataclass(frozen=True)
class Contest:
    game: str
    lineup: tuple[str, ...]
    """A bot's name for each seat."""
    options: Options = field(default_factory=Options)
    seed: str = "arena"
    iterations: int | None = None
    think_ms: int | None = None
    move_seconds: float = MOVE_SECONDS

    def budget(self) -> Budget:
        if self.think_ms is None:
            return Budget(self.iterations)
        deadline = time.perf_counter() + self.think_ms / 1000
        return Budget(self.iterations, lambda: time.perf_counter() >= deadline)


@dataclass
class Outcome:
    lineup: tuple[str, ...]
    seconds: list[list[float]]
    """Per seat, the time that it took over each move where it had a choice."""
    points: list[list[int]] = field(default_factory=list)
    """Per deal, each seat's points."""
    changes: list[list[int]] = field(default_factory=list)
    """Per deal, what was added to each seat's total."""
    winners: list[int] = field(default_factory=list)


@cache
def load_bot(name: str) -> Bot:
    if name in LEVELS:
        return LEVELS[name]
    module_name, _, attribute = name.partition(":")
    if not module_name or not attribute:
        levels = ", ".join(LEVELS)
        raise ArenaError(
            f"No bot is called {name!r}. Give one of {levels}, module:callable or exec:COMMAND."
        )
    # An installed command, unlike `python -m`, does not look in the current folder.
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        with redirect_stdout(sys.stderr):
            module = importlib.import_module(module_name)
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}"
        raise ArenaError(f"Cannot import {module_name!r} for the bot {name}. {cause}") from None
    bot: Bot | None = getattr(module, attribute, None)
    if not callable(bot):
        raise ArenaError(f"The module {module_name!r} has no callable named {attribute!r}.")
    return bot


def check_entrant(name: str) -> None:
    try:
        read_command(name) if name.startswith(PREFIX) else load_bot(name)
    except ProgramFault as fault:
        raise ArenaError(f"The bot {name} {fault}") from None


def _entrant(contest: Contest, place: int) -> Bot:
    name = contest.lineup[place]
    if not name.startswith(PREFIX):
        return load_bot(name)

    def ask(view: SeatView, events: list[Event], random: Random, budget: Budget) -> Move:
        if (name, place) not in _PROGRAMS:
            _PROGRAMS[name, place] = Program(name)
        return _PROGRAMS[name, place].ask(view, events, contest.move_seconds)

    return ask


def end_programs() -> None:
    while _PROGRAMS:
        _PROGRAMS.popitem()[1].close()


def play_match(contest: Contest, number: int) -> Outcome:
    """Play one match. A round has one for each seat: the same cards, with the bots rotated."""
    seats = len(contest.lineup)
    round_number, shift = divmod(number, seats)
    lineup = tuple(contest.lineup[(seat - shift) % seats] for seat in range(seats))
    bots = [_entrant(contest, (seat - shift) % seats) for seat in range(seats)]
    seed = f"{contest.seed}:{round_number}"
    match = Match(contest.game, seats, contest.options, seed=seed)
    randoms = [Random(f"bot:{contest.seed}:{number}:{seat}") for seat in range(seats)]
    outcome = Outcome(lineup, [[] for _ in lineup])
    while not match.winners:
        events = match.deal()
        seen: list[list[Event]] = [[] for _ in lineup]
        while (seat := match.turn) is not None:
            seen[seat] += visible_events(events[len(seen[seat]) :], seat)
            view, bot = match.view(seat), bots[seat]
            has_choice = len(view["you"]["legal_moves"]) > 1
            who = f"The bot {lineup[seat]} (seat {seat}, deal {match.deal_number}, seed {seed!r})"
            started = time.perf_counter()
            try:
                with redirect_stdout(sys.stderr):  # Standard output is for the report.
                    move = bot(view, seen[seat].copy(), randoms[seat], contest.budget())
            except ProgramFault as fault:
                end_programs()
                raise ArenaError(f"{who} {fault}") from None
            except (Exception, SystemExit):
                raise ArenaError(f"{who} raised:\n{traceback.format_exc().rstrip()}") from None
            if has_choice:
                outcome.seconds[seat].append(time.perf_counter() - started)
            try:
                events += match.play(seat, move)
            except (IllegalMove, InvalidInput) as error:
                raise ArenaError(
                    f"{who} returned an illegal move, {move!r:.200}: {error}"
                ) from None
        assert match.last_result is not None
        outcome.points.append(match.last_result["points"])
        outcome.changes.append(match.last_result["changes"])
    outcome.winners = match.winners
    return outcome
