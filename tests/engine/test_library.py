"""The engine as a library of its own."""

import subprocess
import sys

from tests.support.servers import ROOT

EVERYTHING = """
import importlib, pkgutil, deathdeck
for module in pkgutil.walk_packages(deathdeck.__path__, "deathdeck."):
    importlib.import_module(module.name)
print(deathdeck.Match("triple-death", seed="").deal()[0]["type"])
"""


def test_it_needs_only_the_standard_library():
    # -S leaves out every installed package.
    command = [sys.executable, "-S", "-c", EVERYTHING]
    assert subprocess.check_output(command, cwd=ROOT / "engine", text=True) == "deal_started\n"
