"""The arena with the `hard` of the first release as one more entrant, both engines compiled.

python -m tests.bench.against_release hard released:hard --think-ms 100 [ARENA FLAGS]
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from deploy.build_hook import COMPILE, compile_engine
from tests.support.servers import DEATHDECK, ROOT

RELEASE = "5457e0a"


def unpack_release(folder):
    """Under another name, so that both engines can be in one process."""
    archive = subprocess.check_output(["git", "archive", RELEASE, "engine", "deploy"], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    package = (folder / "engine/deathdeck").rename(folder / "released_engine")
    for source in package.rglob("*.py"):
        source.write_text(source.read_text().replace("deathdeck", package.name))
    listed = re.search(
        r"HOT_MODULES = \[(.*?)\]", (folder / "deploy/build_hook.py").read_text(), re.S
    )
    sources = [f"{package.name}/{name}.py" for name in re.findall(r'"(.+)"', listed[1])]
    script = COMPILE.replace("deathdeck", package.name)
    subprocess.run(
        [sys.executable, "-c", script, *sources], cwd=folder, check=True, capture_output=True
    )
    (folder / "released.py").write_text("from released_engine.bots.hard import hard\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="deathdeck-bench-") as scratch:
        unpack_release(Path(scratch))
        compile_engine(ROOT / "engine", Path(scratch))
        command = [DEATHDECK, "arena", *sys.argv[1:]]
        sys.exit(subprocess.call(command, cwd=ROOT, env=os.environ | {"PYTHONPATH": scratch}))
