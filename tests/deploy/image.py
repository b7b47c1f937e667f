"""What the Dockerfile says, for running its commands without a container."""

import json
import shlex

from tests.support.servers import ROOT


def instructions(name):
    """The text after each instruction of that name, in order."""
    lines = (ROOT / "Dockerfile").read_text().replace("\\\n", " ").splitlines()
    return [line.removeprefix(name).strip() for line in lines if line.startswith(f"{name} ")]


def environment():
    pairs = (pair.split("=", 1) for line in instructions("ENV") for pair in shlex.split(line))
    return {name: value for name, value in pairs if name != "PATH"}


def entry_point():
    return json.loads(instructions("ENTRYPOINT")[0])


def health_check():
    return json.loads(instructions("HEALTHCHECK")[0].partition(" CMD ")[2])
