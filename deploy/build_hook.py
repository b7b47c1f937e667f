"""Compiles the engine's hot modules into a wheel with mypyc, where that is possible.

With no C compiler, with DEATHDECK_COMPILE=0, or when anything goes wrong, the wheel is pure
Python. Editable installs always are. All work is done on a temporary copy of the source.
"""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# Compiled code raises TypeError for arguments of the wrong type, so where a module listed here
# takes unchecked input, its type must be `object` or a protocol.
HOT_MODULES = [
    "bits",
    "bots/meter",
    "bots/network",
    "bots/piles/beliefs",
    "bots/piles/endgame",
    "bots/piles/features",
    "bots/piles/memory",
    "bots/piles/plan",
    "bots/piles/stakes",
    "bots/piles/turn",
    "bots/shuffle",
    "bots/tricks/beliefs",
    "bots/tricks/features",
    "bots/tricks/habits",
    "bots/tricks/heuristics",
    "bots/tricks/search",
    "bots/tricks/styles",
    "deal",
    "games/piles/encoding",
    "games/piles/layout",
    "games/piles/lookups",
    "games/piles/rules",
    "games/piles/setup",
    "games/piles/state",
    "games/tricks/encoding",
    "games/tricks/score",
    "games/tricks/setup",
    "games/tricks/state",
    "moves",
    "shuffle",
    "state",
]
MAX_SECONDS = 600

COMPILE = """
import sys
from mypyc.build import mypycify
from setuptools import setup

modules = mypycify(sys.argv[1:], opt_level="2", debug_level="0", group_name="deathdeck._native")
setup(name="deathdeck", packages=[], ext_modules=modules, script_args=["build_ext", "--inplace"])
"""
SMOKE_TEST = """
from random import Random
from deathdeck import Match
from deathdeck.bots import LEVELS, Budget

for game in ("triple-death", "life-after-death"):
    match = Match(game, seed="build")
    match.deal()
    match.play(match.turn, LEVELS["hard"](match.view(match.turn), [], Random(0), Budget(20)))
"""


def reason_not_to_compile() -> str | None:
    if os.environ.get("DEATHDECK_COMPILE") == "0":
        return "DEATHDECK_COMPILE is 0"
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "")
    if sys.implementation.name != "cpython" or not compiler or not shutil.which(compiler[0]):
        return "there is no C compiler for this Python"
    return None


def compile_engine(engine: Path, folder: Path) -> list[Path]:
    """Copy the package into `folder`, compile it there, and return the extension modules."""
    package = folder / "deathdeck"
    shutil.copytree(engine / "deathdeck", package, ignore=shutil.ignore_patterns("__pycache__"))
    sources = [f"deathdeck/{module}.py" for module in HOT_MODULES]
    for script in ([COMPILE, *sources], [SMOKE_TEST]):
        subprocess.run(
            [sys.executable, "-c", *script],
            cwd=folder,
            check=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=MAX_SECONDS,
        )
    return sorted(package.rglob("*" + sysconfig.get_config_var("EXT_SUFFIX")))


class CompileHook(BuildHookInterface):
    scratch: tempfile.TemporaryDirectory[str] | None = None

    def dependencies(self) -> list[str]:
        return [] if reason_not_to_compile() else ["mypy>=2.5,<3", "setuptools>=65"]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        if reason := reason_not_to_compile():
            self.app.display_info(f"The engine stays pure Python: {reason}.")
            return
        self.scratch = tempfile.TemporaryDirectory(prefix="deathdeck-build-")
        folder = Path(self.scratch.name)
        try:
            extensions = compile_engine(Path(self.root, "engine"), folder)
        except (OSError, subprocess.SubprocessError) as error:
            output = getattr(error, "output", None)
            details = output.decode(errors="replace")[-2000:] if output else error
            self.app.display_warning(f"The engine stays pure Python: compiling failed.\n{details}")
            return
        for extension in extensions:
            build_data["force_include"][str(extension)] = extension.relative_to(folder).as_posix()
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self.scratch is not None:
            self.scratch.cleanup()
