"""`deathdeck arena`."""

import json
import os
from collections.abc import Callable
from typing import Any, TypeVar, cast

import click
from tqdm import tqdm

from deathdeck import InvalidInput, Options
from deathdeck.games import GAMES
from deathdeck_service.arena.play import MOVE_SECONDS, ArenaError, Contest
from deathdeck_service.arena.report import as_table, summarize
from deathdeck_service.arena.run import run_contest

_Command = TypeVar("_Command", bound=Callable[..., Any])


def _flag(name: str, *target: str, **settings: Any) -> Callable[[_Command], _Command]:
    variable = "DEATHDECK_" + name.upper().replace("-", "_")
    return click.option(f"--{name}", *target, envvar=variable, show_envvar=True, **settings)


@click.command(context_settings={"show_default": True})
@click.argument("bots", nargs=-1, required=True)
@_flag("game", type=click.Choice(list(GAMES)), default="death-joker")
@_flag("seats", type=click.IntRange(2, 8), help="By default, as few as the game and BOTS allow.")
@_flag("option", "options", multiple=True, metavar="NAME=VALUE", help="An option of the game.")
@_flag(
    "deals",
    type=click.IntRange(1, 1_000_000),
    default=200,
    help="Play at least this many, in whole rounds of matches.",
)
@_flag("seed", default="arena", help="Fixes the cards and the bots' own randomness.")
@_flag("iterations", type=click.IntRange(0, 1_000_000), help="Limit each search to this many.")
@_flag(
    "think-ms",
    type=click.IntRange(1, 60_000),
    help="Limit each search by time. Such a run is not repeatable.",
)
@_flag(
    "move-seconds",
    type=click.FloatRange(0.01, 3600),
    default=MOVE_SECONDS,
    help="How long an exec: program may take over a decision. The first includes its start.",
)
@_flag("processes", type=click.IntRange(1, 256), help="By default, one for each core.")
@_flag("json", "as_json", is_flag=True, help="Print JSON instead of a table.")
def arena(
    bots: tuple[str, ...],
    game: str,
    seats: int | None,
    options: tuple[str, ...],
    deals: int,
    seed: str,
    iterations: int | None,
    think_ms: int | None,
    move_seconds: float,
    processes: int | None,
    as_json: bool,
) -> None:
    """Play bots against each other, and report who wins.

    Each of BOTS is easy, medium, hard, module:callable for your own in Python, or exec:COMMAND for
    one in any language. The last one fills the seats that are left. Every match is replayed with
    the bots moved round the table.
    """
    seats = seats or max(len(bots), GAMES[game].min_seats)
    if len(bots) > seats:
        raise click.UsageError(f"{len(bots)} bots do not fit in {seats} seats.")
    lineup = bots + bots[-1:] * (seats - len(bots))
    contest = Contest(
        game, lineup, _read_options(options), seed, iterations, think_ms, move_seconds
    )
    try:
        with tqdm(total=deals, unit="deal", leave=False, disable=None) as bar:
            outcomes = run_contest(contest, deals, processes or _cores(), bar.update)
    except InvalidInput as error:
        raise click.UsageError(f"{error.pointer.rpartition('/')[2]}: {error.detail}") from None
    except ArenaError as error:
        raise click.ClickException(str(error)) from None
    summary = summarize(contest, outcomes)
    click.echo(json.dumps(summary, indent=2) if as_json else as_table(summary))


def _read_options(settings: tuple[str, ...]) -> Options:
    """Parse NAME=VALUE settings. The engine validates them later."""
    options: dict[str, Any] = {}
    for setting in settings:
        path, equals, value = setting.partition("=")
        name, dot, part = path.partition(".")
        if not equals or (dot and not isinstance(options.setdefault(name, {}), dict)):
            raise click.UsageError(f"Write an option as NAME=VALUE, not {setting!r}.")
        try:
            read = json.loads(value.lower())
        except ValueError:
            read = value
        options[name] = options[name] | {part: read} if dot else read
    return cast(Options, options)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
