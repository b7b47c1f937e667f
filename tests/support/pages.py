"""The examples in the documentation, ready to run."""

import re

from tests.support.servers import ROOT, run

USUAL_SERVER = "http://127.0.0.1:8000"
ENDING = re.compile(r"^Match (\w+) is finished\. Totals: (\[.*\])\. Winners: (\[.+\])\.$", re.M)


def examples(page, language, server=USUAL_SERVER):
    text = (ROOT / page).read_text("utf-8").replace(USUAL_SERVER, server)
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def run_lines(lines, folder, **variables):
    return run("sh", "-ec", lines, cwd=folder, **variables)
