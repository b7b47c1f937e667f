"""The engine as a library of its own."""

import subprocess
import sys

from tests.support.servers import ROOT

EVERYTHING = """
import importlib, pkgutil, deathdeck
for module in pkgutil.walk_packages(deathdeck.__path__, "deathdeck."):
    if module.name != "deathdeck.envs":
        importlib.import_module(module.name)
print(deathdeck.Match("triple-death", seed="").deal()[0]["type"])
"""


def test_without_their_extra_the_environments_name_it():
    command = [sys.executable, "-S", "-c", "import deathdeck.envs"]
    tried = subprocess.run(command, cwd=ROOT / "engine", text=True, capture_output=True)
    assert "pip install '.[train]'" in tried.stderr


def test_it_needs_only_the_standard_library():
    # -S leaves out every installed package.
    command = [sys.executable, "-S", "-c", EVERYTHING]
    assert subprocess.check_output(command, cwd=ROOT / "engine", text=True) == "deal_started\n"
