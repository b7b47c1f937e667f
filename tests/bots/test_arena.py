"""`deathdeck arena`, as its users run it."""

import json
import re
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner

from deathdeck_service.arena.report import share
from deathdeck_service.cli import main
from deathdeck_service.cli.arena import arena
from tests.support.pages import examples

GUIDE = (Path(__file__).parents[2] / "docs/bots.md").read_text()
ONE_DEAL = "--option max_deals=1"


def run(line, **environment):
    return CliRunner().invoke(main, ["arena", "--processes=1", *line.split()], env=environment)


def figures(line, **environment):
    result = run(line + " --json", **environment)
    assert result.exit_code == 0, result.output
    summary = json.loads(result.stdout)
    for bot in summary["bots"]:
        assert bot.pop("move_ms")["mean"] > 0
    return summary


def installed(line, folder):
    command = [Path(sys.executable).with_name("deathdeck"), *line.split()]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_a_seed_fixes_the_figures_on_any_number_of_processes():
    line = f"hard easy --game life-after-death --deals 8 --iterations 20 {ONE_DEAL}"
    alone = figures(line)
    assert figures(line + " --processes 2") == alone
    assert figures(line + " --seed other")["bots"] != alone["bots"]


def test_a_limit_in_time_reaches_the_bot(module):
    name = module(
        "def bot(view, events, random, budget):\n"
        "    while not budget.out_of_time():\n"
        "        pass\n"
        "    return view['you']['legal_moves'][0]\n"
    )
    assert figures(f"{name}:bot easy --deals 1 --think-ms 1 {ONE_DEAL}")["think_ms"] == 1


def test_house_rules_are_options():
    rules = "--option refill=true --option card_points.ace=11 --option card_points.two=2"
    options = figures(f"medium easy --deals 2 {rules}")["options"]
    assert options == {"refill": True, "card_points": {"ace": 11, "two": 2}}


def test_the_guide_s_search_beats_easy(module):
    name = module(examples("docs/training.md", "python")[0])
    line = f"{name}:search easy --game life-after-death --deals 60 --iterations 40 {ONE_DEAL}"
    assert figures(line)["bots"][0]["deals_won"]["low"] > 0.25


def test_the_version_says_whether_the_engine_is_compiled():
    said = CliRunner().invoke(main, ["--version"]).stdout
    assert said.endswith("\nThe engine is pure Python, not compiled.\n")


def test_whole_rounds_are_played_and_the_shares_add_up():
    summary = figures("medium easy --seats 3 --deals 10")
    assert summary["deals"] >= 10
    assert summary["matches"] % 3 == 0
    assert [(bot["bot"], bot["seats"]) for bot in summary["bots"]] == [("medium", 1), ("easy", 2)]
    for figure in ("deals_won", "matches_won"):
        total = sum(bot[figure]["mean"] * bot["seats"] for bot in summary["bots"])
        assert total == pytest.approx(1, abs=0.001)


@pytest.fixture
def module(tmp_path, monkeypatch):
    """Writes a user's module, and returns its name."""

    def write(source):
        (tmp_path / f"{tmp_path.name}.py").write_text(source)
        return tmp_path.name

    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    return write


def test_rotation_cancels_the_luck_of_the_cards(module):
    name = module("one = two = lambda view, *_: view['you']['legal_moves'][0]")
    one, two = figures(f"{name}:one {name}:two --deals 10 {ONE_DEAL}")["bots"]
    assert one["deals_won"]["mean"] == 0.5
    assert one["points"] == two["points"]


def test_a_bot_is_shown_only_its_own_cards(module):
    name = module(
        "def bot(view, events, random, budget):\n"
        "    shown = {event['seat'] for event in events if 'cards' in event}\n"
        "    assert shown == {view['you']['seat']}\n"
        "    assert [event['type'] for event in events].count('deal_started') == 1\n"
        "    return view['you']['legal_moves'][0]\n"
    )
    assert figures(f"{name}:bot --game triple-death --deals 5")["deals"] >= 5


@pytest.mark.parametrize(
    ("line", "even"),
    [
        ("medium easy --deals 100", 0.5),
        ("medium easy --game life-after-death --deals 200", 0.25),
        ("hard easy --deals 50 --iterations 0", 0.5),
        ("hard easy --game life-after-death --deals 60 --iterations 60", 0.25),
    ],
)
def test_the_better_bot_comes_out_ahead(line, even):
    assert figures(f"{line} {ONE_DEAL}")["bots"][0]["deals_won"]["low"] > even


def test_intervals_cover_the_truth_95_times_in_100():
    """Even when the replays of a deal are far from independent."""
    random, covered = Random(0), 0
    for _ in range(500):
        luck = [random.choice([0.05, 0.55]) for _ in range(60)]
        interval = share([[float(random.random() < odds) for _ in range(4)] for odds in luck])
        covered += interval["low"] <= 0.3 <= interval["high"]
    assert 460 <= covered <= 490


def test_the_guide_s_bot_can_be_entered_as_the_guide_says(tmp_path):
    (tmp_path / "mine.py").write_text(re.search(r"```python\n(.*?)```", GUIDE, re.S)[1])
    line = re.search(r"^deathdeck (arena mine:.*)", GUIDE, re.M)[1]
    for game in ("death-joker", "life-after-death"):
        result = installed(f"{line} --game {game} --deals 2 {ONE_DEAL}", tmp_path)
        assert result.returncode == 0, result.stderr
        assert re.search(r"^mine:\w+ +1 +\d+\.\d", result.stdout, re.M)


def test_every_flag_has_a_variable_and_is_in_the_guide():
    for flag in arena.params[1:]:
        assert flag.envvar.startswith("DEATHDECK_")
        assert f"`{flag.opts[0]}" in GUIDE
    summary = figures("easy", DEATHDECK_GAME="triple-death", DEATHDECK_DEALS="1")
    assert (summary["game"], summary["matches"]) == ("triple-death", 4)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("", "Missing argument"),
        ("expert", "No bot is called 'expert'"),
        ("no_such_module:bot", "Cannot import 'no_such_module'"),
        ("json:nothing", "no callable named 'nothing'"),
        ("easy easy easy --seats 2", "3 bots do not fit in 2 seats"),
        ("easy --game triple-death --seats 3", "Triple Death takes 4 seats"),
        ("easy --game chess", "'chess' is not one of"),
        ("easy --deals 0", "not in the range"),
        ("easy --option decks", "NAME=VALUE"),
        ("easy --option decks=many", "decks: "),
        ("easy --option colour=red", "no such option"),
        ("easy --seats 8 --option decks=2", "Too few decks"),
    ],
)
def test_bad_input_is_explained(line, said):
    result = run(line)
    assert isinstance(result.exception, SystemExit)
    assert said in result.stderr


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("def bot(:", "SyntaxError"),
        ("bot = lambda *_: 1 / 0", "ZeroDivisionError"),
        ("bot = lambda view: None", "positional argument"),
        ("bot = lambda *_: None", "returned an illegal move, None"),
        ("bot = lambda *_: {'type': 'knock'}", "returned an illegal move, {'type': 'knock'}"),
        ("import os\nbot = lambda *_: os._exit(1)", "A process died"),
    ],
)
def test_a_broken_bot_is_explained(module, source, said):
    result = run(f"{module(source)}:bot easy --processes 2")
    assert isinstance(result.exception, SystemExit)
    assert said in result.stderr


def test_what_a_bot_prints_stays_out_of_the_json(module, tmp_path):
    name = module("def bot(view, *_):\n    print('hm')\n    return view['you']['legal_moves'][0]")
    result = installed(f"arena {name}:bot easy --deals 2 --json {ONE_DEAL}", tmp_path)
    assert json.loads(result.stdout)["deals"] == 2
    assert "hm" in result.stderr
