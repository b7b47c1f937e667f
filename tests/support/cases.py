"""Runs a worked example through anything that validates moves."""

import copy
import json
from pathlib import Path

_FILE = json.loads((Path(__file__).parents[1] / "engine/cases.json").read_text())
CASES, TRICKS = _FILE["cases"], _FILE["tricks"]


def start_of(name):
    return copy.deepcopy(next(case["start"] for case in CASES if case["name"] == name))


def run_case(case, validate):
    position, result = case["start"], None
    for step in case["steps"]:
        verdict = validate(position=position, move=step["move"], seat=step["seat"])
        assert verdict["legal"] == step["legal"], (step, verdict)
        if verdict["legal"]:
            position, result = verdict["position"], verdict["result"]
    if "result" in case:
        assert {key: result[key] for key in case["result"]} == case["result"]
    else:
        assert result is None
        assert _unordered(position, case) == _unordered(case["end"], case)


def _unordered(position, case):
    stock = sorted(position["stock"]) if case["rule"] == "T4" else position["stock"]
    return position | {"hands": [sorted(hand) for hand in position["hands"]], "stock": stock}
