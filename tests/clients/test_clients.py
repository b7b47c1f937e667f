"""The clients that `make clients` generates, each run as far as its libraries allow."""

import json
import re
from datetime import datetime
from functools import cache

import pytest

from openapi import clients
from tests.clients import builds
from tests.clients.endings import games_that_ended
from tests.support.client import ok
from tests.support.contract import CONTRACT_PATH, contract, json_examples
from tests.support.servers import run
from tests.support.tools import need

pytestmark = pytest.mark.clients

PLAYING = ("go", "python", "typescript-fetch")
DECODING = (*PLAYING, "dart", "java", "kotlin")
FAMILIES = ("death-joker", "life-after-death")
MOMENT = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+(Z|\+00:00)")
WIRE_NAME = re.compile("[a-z][a-z0-9_]*")
SCHEMAS = contract()["components"]["schemas"]
MODELS = [
    name
    for name, schema in SCHEMAS.items()
    if schema.keys() & {"properties", "allOf"} and "x-internal" not in schema
]


@pytest.fixture(scope="session")
def generated(tmp_path_factory):
    need("javac")
    folder = tmp_path_factory.mktemp("clients")
    return folder, clients.generate(CONTRACT_PATH, folder)


@pytest.fixture(scope="session")
def program(generated):
    """The command that runs our program with a language's client."""
    folder, _ = generated
    return cache(lambda name: getattr(builds, name.replace("-", "_"))(folder / name, MODELS))


@pytest.fixture
def echo(program, tmp_path):
    def decode_and_encode(language, samples):
        listed = [{"model": model, "value": value} for model, value in samples]
        (tmp_path / "samples.json").write_text(json.dumps(listed))
        printed = run(*program(language), "echo", tmp_path / "samples.json")
        return [json.loads(line) for line in printed.splitlines()]

    return decode_and_encode


def meaning(value):
    """Clients differ in how they write a time, and in whether they write what is unset."""
    if isinstance(value, dict):
        # TypeScript's client also writes each field under its own name: `maxDeals`, `_default`.
        ours = (key for key in value if WIRE_NAME.fullmatch(key) and key != "added_later")
        kept = (key for key in ours if value[key] not in (None, []))
        return {key: meaning(value[key]) for key in kept}
    if isinstance(value, list):
        return [meaning(member) for member in value]
    is_moment = isinstance(value, str) and MOMENT.fullmatch(value)
    return datetime.fromisoformat(value) if is_moment else value


def with_new_fields(value):
    new = {"added_later": {"id": [1], "seat": None}}
    return json.loads(json.dumps(value), object_hook=lambda read: new | read)


def test_every_client_is_generated_with_every_operation_and_no_warning(generated):
    assert generated[1] == []


def test_a_lost_operation_and_a_renamed_schema_are_reported(tmp_path):
    need("javac")
    spoilt = json.loads(CONTRACT_PATH.read_text("utf-8").replace('Hint"', 'Object"'))
    spoilt["webhooks"]["notice"]["post"]["tags"] = ["matches"]  # its file overwrites theirs
    (tmp_path / "spoilt.json").write_text(json.dumps(spoilt))
    faults = clients.generate(tmp_path / "spoilt.json", tmp_path, ["dart"])
    assert "dart has no makeMove" in faults
    assert any("Renamed to ModelObject" in fault for fault in faults), faults


def test_kotlin_s_options_give_classes_that_are_no_maps(tmp_path):
    java, options = need("java"), CONTRACT_PATH.with_name("kotlin.yaml")
    words = ["generate", "-g", "kotlin", "-i", CONTRACT_PATH, "-o", tmp_path, "-c", options]
    run(java, *clients.QUICK_START, "-jar", clients.JAR, *words, "--global-property=models=Seat")
    (source,) = tmp_path.glob("src/main/**/Seat.kt")
    assert ") : kotlin.Any() {" in source.read_text("utf-8")


@pytest.mark.parametrize("game", FAMILIES)
@pytest.mark.parametrize("language", PLAYING)
def test_a_client_plays_a_deal(language, game, program, served, shared):
    printed = run(*program(language), "play", served.url, game)
    assert games_that_ended(printed, shared) == [game]


@pytest.mark.parametrize("language", DECODING)
def test_a_client_reads_every_example_and_every_answer_with_new_fields(language, echo):
    samples = list(json_examples())
    samples += [(name, with_new_fields(value)) for name, value in json_examples(requests=False)]
    for (name, value), written in zip(samples, echo(language, samples), strict=True):
        assert meaning(written) == meaning(value), name


@pytest.mark.parametrize("language", DECODING)
def test_the_server_takes_a_request_as_a_client_writes_it(language, echo, api):
    """Each has its own way to write what is unset, and the other family's fields of a table."""
    orders = []
    for game in FAMILIES:
        position = ok(api.post(f"/v1/games/{game}/deal", {"seats": 4}))["position"]
        seats = [{"kind": "player"}] * 4
        orders.append({"game": game, "seats": seats, "bot_pause_seconds": 0.5})
        orders.append({"game": game, "seats": seats, "position": position})
    for written in echo(language, [("NewMatch", order) for order in orders]):
        answer = api.post("/v1/matches", written)
        assert answer.status_code == 201, answer.text
