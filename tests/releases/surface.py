"""The public names beyond the contract. Run it to add today's to released-surface.txt."""

import importlib
import inspect
from pathlib import Path
from typing import get_args, is_typeddict

import click
from prometheus_client.parser import text_string_to_metric_families

from deathdeck import IllegalMove, InvalidInput, Match, State
from deathdeck_service.cli import main
from tests.support.servers import Site

RELEASED = Path(__file__).with_name("released-surface.txt")


def commands(command=main, path="deathdeck"):
    yield path
    for option in command.params:
        if isinstance(option, click.Option):
            for name in filter(None, (*option.opts, *option.secondary_opts, option.envvar)):
                yield f"{path} {name}"
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from commands(command.get_command(None, name), f"{path} {name}")


def parameters(path, function):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        yield f"{path}({parameter.name}=)"
        if parameter.kind is not parameter.KEYWORD_ONLY:
            yield f"{path}({parameter.name} at {place})"
        if parameter.default is not parameter.empty:
            yield f"{path}(without {parameter.name})"


def python_names():
    public = ("deathdeck", "deathdeck.referee", "deathdeck.bots", "deathdeck.envs")
    for module in map(importlib.import_module, public):
        for name in module.__all__:
            path, value = f"{module.__name__}.{name}", getattr(module, name)
            yield path
            if hasattr(value, "env"):
                yield from parameters(f"{path}.env", value.env)
            elif shapes := list(filter(is_typeddict, get_args(value) or [value])):
                yield from (f"{path}[{key}]" for shape in shapes for key in shape.__annotations__)
            elif inspect.isfunction(value) or (inspect.isclass(value) and value is not State):
                yield from parameters(path, value)
    examples = (Match("death-joker", seed=""), State.new("death-joker", 2, ""))
    for example in (*examples, IllegalMove("", "", ""), InvalidInput("", "")):
        for name in set(dir(example)) - set(dir(Exception)):
            path, value = f"deathdeck.{type(example).__name__}.{name}", getattr(example, name)
            if not name.startswith("_"):
                yield path
                yield from parameters(path, value) if inspect.isroutine(value) else ()


def metrics(api):
    api.get("/healthz")
    for family in text_string_to_metric_families(api.metrics()):
        yield f"metric {family.name} {family.type}"
        yield from (
            f"metric {family.name} by {label}" for s in family.samples for label in s.labels
        )


def surface(api):
    return {*commands(), *python_names(), *metrics(api)}


def released():
    return set(RELEASED.read_text().splitlines())


if __name__ == "__main__":
    import tempfile

    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site:
        RELEASED.write_text("\n".join(sorted(released() | surface(site.api().client))) + "\n")
