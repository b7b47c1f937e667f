"""The `deathdeck` command."""

import importlib
from typing import Any

import click

from deathdeck_service import VERSION
from deathdeck_service.problems import CommandError

_MODULES = {
    "serve": "run",
    "api": "run",
    "worker": "run",
    "keys": "keys",
    "queues": "queues",
    "export": "export",
    "verify": "verify",
    "arena": "arena",
}


class _Commands(click.Group):
    """Imports only the command that is asked for, so that each starts quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = importlib.import_module(f"{__name__}.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CommandError as error:
            raise click.ClickException(str(error)) from None


def _print_version(context: click.Context, option: click.Parameter, asked: bool) -> None:
    if asked:
        from deathdeck import state

        build = "pure Python, not compiled" if state.__file__.endswith(".py") else "compiled"
        click.echo(f"deathdeck, version {VERSION}\nThe engine is {build}.")
        context.exit()


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_version,
    help="Show the version, and whether the engine is compiled.",
)
def main() -> None:
    """A back end for Death Joker, Triple Death and Life after Death."""
