import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from openapi.examples import bot
from tests.support.client import OPEN, PLAYER, ok
from tests.support.pages import ENDING, examples, run_lines
from tests.support.servers import ROOT, run

GUIDE = "docs/bot-clients.md"
BARE_PYTHON = [sys.executable, "-S"]  # with no installed packages


def test_the_guides_command_plays_a_match(served):
    assert ENDING.search(run_lines(examples(GUIDE, "sh", served.url)[0], ROOT))


def test_the_guides_strategy_plays_a_match(served):
    printed = run(
        *BARE_PYTHON, "-c", examples(GUIDE, "python", served.url)[0], cwd=ROOT / "openapi/examples"
    )
    assert re.fullmatch(r"finished \[\d, \d, \d, \d\]\n", printed)


def test_two_bots_join_by_code_and_deal_for_themselves(served):
    options = {"max_deals": 2, "target_score": 10_000}
    match = served.create(seats=[OPEN, OPEN], auto_deal=False, options=options)
    command = [
        *BARE_PYTHON,
        "openapi/examples/bot.py",
        "--server",
        served.url,
        "--join",
        match.join_code,
    ]
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda _: run(*command, cwd=ROOT), range(2))
    scores = ok(match.get(path="/scores"))
    assert len(scores["deals"]) == 2
    assert first == second
    assert ENDING.search(first).groups() == (
        match.id,
        str(scores["totals"]),
        str(scores["winners"]),
    )


def test_a_refusal_is_one_line(served):
    bot = ROOT / "openapi/examples/bot.py"
    command = [*BARE_PYTHON, bot, "--server", served.url, "--join", "K7MQ2XB9"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "not_found: No match has that join code.\n")


def test_the_bot_moves_once_when_answers_are_lost_and_sees_each_event_once(served, monkeypatch):
    seats = [PLAYER, *[{"kind": "bot", "level": "easy"}] * 3]
    match = served.create("life-after-death", seats, options={"max_deals": 1})
    urlopen, answered, histories = bot.urlopen, [], []

    def losing_first_answers(request, **options):
        answer = urlopen(request, **options)
        if request.data and request not in answered:
            answered.append(request)
            answer.close()
            raise ConnectionResetError
        repeats.append(answer.headers["Idempotent-Replayed"])
        return answer

    def choose(view, events):
        histories.append(events.copy())
        return bot.choose(view, events)

    repeats = []
    monkeypatch.setattr(bot, "urlopen", losing_first_answers)
    monkeypatch.setattr(bot, "sleep", lambda seconds: None)
    end = bot.play(f"{served.url}/v1/matches/{match.id}", match.tokens[0], choose)
    assert end["status"] == "finished"
    assert repeats.count("true") == len(histories) >= 9
    assert histories[-1] == match.events(0)[1 : len(histories[-1]) + 1]
