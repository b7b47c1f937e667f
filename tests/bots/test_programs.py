"""`exec:` entrants in the arena."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner

from deathdeck_service.cli import main
from tests.support.servers import ROOT, eventually
from tests.support.tools import need

SHORT = ["easy", "--deals=2", "--option=max_deals=1", "--json"]
FIRST_MOVE = """
for line in sys.stdin:
    asked = json.loads(line)
    shown = {event["seat"] for event in asked["events"] if "cards" in event}
    assert (list(asked), shown) == (["view", "events"], {asked["view"]["you"]["seat"]})
    print(json.dumps({"move": asked["view"]["you"]["legal_moves"][0]}), end="\\r\\n", flush=True)
"""


@pytest.fixture
def program(tmp_path):
    """Makes an entrant that starts a child of its own. Neither may outlive the test."""
    folder = tmp_path / "my bots"
    folder.mkdir()

    def write(source):
        start = (
            "import json, os, subprocess, sys, time\n"
            "child = subprocess.Popen(['sleep', '60'], stdin=-3, stdout=-3, stderr=-3)\n"
            "print(os.getpid(), child.pid, file=open(__file__ + '.pids', 'a'), flush=True)\n"
        )
        (folder / "bot.py").write_text(start + source)
        return "exec:" + shlex.join([sys.executable, "-S", str(folder / "bot.py")])

    def running():
        everyone = psutil.process_iter(["status"])
        alive = {process.pid for process in everyone if process.info["status"] != "zombie"}
        return alive & set(map(int, write.pids.read_text().split()))

    write.pids = folder / "bot.py.pids"
    yield write
    eventually(lambda: not running(), what="the end of the entrant and its child")


def arena(*words):
    return CliRunner().invoke(main, ["arena", *words, *SHORT])


@pytest.mark.parametrize("processes", [1, 2])
def test_a_program_is_shown_its_seat_and_plays(program, processes):
    result = arena(program(FIRST_MOVE), f"--processes={processes}")
    assert json.loads(result.stdout)["deals"] == 2


@pytest.mark.parametrize("game", ["triple-death", "life-after-death"])
def test_the_javascript_entrant_plays(game):
    name = f"exec:{need('node')} {ROOT / 'docs/examples/entrant.mjs'}"
    result = arena(name, f"--game={game}", "--processes=1")
    assert json.loads(result.stdout)["bots"][0]["bot"] == name


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("sys.exit(3)", "exited with status 3 without answering"),
        ("input(); os.kill(os.getpid(), 9)", "was killed by signal 9"),
        ("time.sleep(60)", "gave no whole line within 2 s"),
        ("input(); print('hello', flush=True); input()", "printed 'hello', which is not one line"),
        ("input(); print('[1]', flush=True); input()", "printed '[1]', which is not one line"),
        ("while True: print('x' * 999, end='')", "printed over 65,536 bytes"),
        ("""input(); print('{"move": 7}', flush=True); input()""", "returned an illegal move, 7"),
    ],
)
def test_a_broken_program_is_explained(program, source, said):
    result = arena(
        program(source), "--processes=1", f"--move-seconds={2 if 'sleep' in source else 30}"
    )
    assert result.exit_code == 1
    assert said in result.stderr
    assert "(seat 0, deal 1, seed 'arena:0')" in result.stderr


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("exec:", "names no command"),
        ("exec:no-such-bot", "is not found"),
        ("exec:'a", "closing quot"),
    ],
)
def test_a_command_that_cannot_start_is_explained(name, said):
    assert said in arena(name).stderr


def test_killing_the_arena_ends_its_programs(program):
    command = [Path(sys.executable).with_name("deathdeck"), "arena", program("time.sleep(60)")]
    with subprocess.Popen([*command, *SHORT, "--processes=2", "--move-seconds=60"]) as running:
        eventually(lambda: program.pids.exists() and program.pids.read_text().count("\n") == 2)
        running.kill()
