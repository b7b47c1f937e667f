"""The examples in the documentation, ready to run."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.support.servers import ROOT, clean_env

USUAL_SERVER = "http://127.0.0.1:8000"
ENDING = re.compile(r"^Match (\w+) is finished\. Totals: (\[.*\])\. Winners: (\[.+\])\.$", re.M)


def examples(page, language, server=USUAL_SERVER):
    text = (ROOT / page).read_text("utf-8").replace(USUAL_SERVER, server)
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def run(command, folder, **variables):
    """What a command prints, with this Python's programs first on the PATH."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env = clean_env(PATH=path, no_proxy="127.0.0.1", **variables)
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def run_lines(lines, folder, **variables):
    return run(["sh", "-ec", lines], folder, **variables)
