"""Runs the recipes of openapi/README.md in a copy of that folder."""

import importlib
import json
import shutil
from pathlib import Path

import pytest

from deathdeck_service.store import keyspace
from tests.support.contract import contract
from tests.support.pages import ENDING, examples, run_lines
from tests.support.servers import ROOT
from tests.support.tools import node_modules


@pytest.fixture
def folder(tmp_path):
    made = shutil.ignore_patterns("node_modules", "build", "deathdeck.ts", "deathdeck_client")
    return shutil.copytree(ROOT / "openapi", tmp_path / "openapi", ignore=made)


def assert_both_families_were_played(printed, shared):
    """What a client says of each match is what the server has stored."""
    games = []
    for match_id, totals, winners in ENDING.findall(printed):
        stored = json.loads(shared.redis.client.hget(keyspace.match(match_id), "state"))["match"]
        assert (stored["totals"], stored["winners"]) == (json.loads(totals), json.loads(winners))
        games.append(stored["game"])
    assert games == ["death-joker", "life-after-death"]


def json_examples():
    for item in contract()["paths"].values():
        for operation in item.values():
            for part in (operation.get("requestBody", {}), *operation["responses"].values()):
                if media := part.get("content", {}).get("application/json"):
                    yield media["schema"]["$ref"].rpartition("/")[2], media["example"]
    for example in contract()["components"]["examples"].values():
        yield "Problem", example["value"]


def test_the_python_client_plays_and_reads_every_example(served, shared, folder, monkeypatch):
    recipe = examples("openapi/README.md", "sh", served.url)[0]
    assert_both_families_were_played(run_lines(recipe, folder.parent), shared)

    monkeypatch.syspath_prepend(folder / "examples/python")
    models = importlib.import_module("deathdeck_client.models")
    assert not [name for name in models.__all__ if name[-1].isdigit()], "a type has no name"
    for name, example in json_examples():
        written = getattr(models, name).from_dict(example).to_dict()
        assert without_times(written) == without_times(example), name


def without_times(value):
    """The client writes a time back in another of RFC 3339's forms."""
    text = json.dumps(value)
    times = ("deadline", "created_at", "changed_at")
    return json.loads(
        text, object_hook=lambda read: read | {key: bool(read[key]) for key in times if key in read}
    )


def test_the_typescript_client_compiles_strictly_and_plays(served, shared, folder):
    project = folder / "examples/typescript"
    assert json.loads((project / "tsconfig.json").read_bytes())["compilerOptions"]["strict"]
    (project / "node_modules").symlink_to(node_modules(ROOT / "openapi/examples/typescript"))
    shutil.copy(Path(__file__).with_name("wrong-uses.ts"), project)
    recipe = examples("openapi/README.md", "sh", served.url)[1]
    printed = run_lines(recipe, folder.parent, npm_config_update_notifier="false")
    assert_both_families_were_played(printed, shared)
    assert (project / "build/wrong-uses.js").exists()
