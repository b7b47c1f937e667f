"""The worked examples in cases.json."""

import pytest

from deathdeck import referee
from tests.support.cases import CASES, TRICKS, run_case


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['rule']} {case['name']}")
def test_case(case):
    run_case(case, lambda **step: referee.validate(case["game"], **step))


@pytest.mark.parametrize("trick", TRICKS, ids=lambda trick: " ".join(trick["cards"]))
def test_trick(trick):
    for cards in (trick["cards"], trick["cards"][::-1]):
        score = referee.score("life-after-death", [[cards], [], [], []])
        assert score["points"] == [trick["points"], 0, 0, 0]
