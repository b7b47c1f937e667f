import json
import os
import re
import subprocess
from pathlib import Path

import jsonschema_rs
import openapi_spec_validator
import pytest

from deathdeck_service.api.app import create_app
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store
from tests.support.contract import CONTRACT_PATH, check_shape, contract
from tests.support.tools import node_modules

OPERATIONS = {
    f"{method.upper()} {path}": operation
    for path, item in contract()["paths"].items()
    for method, operation in item.items()
}


def test_the_committed_contract_is_the_one_that_the_server_sends(api):
    same = api.get("/openapi.json").content == CONTRACT_PATH.read_bytes()
    assert same, "openapi/openapi.json is out of date: run `make contract`"


def test_every_route_of_the_api_is_in_the_contract():
    settings = Settings(log_level="warning")
    routes = {
        f"{method} {re.sub(r'<(?:int:)?([a-z_]+)>', lambda name: f'{{{name[1]}}}', rule.rule)}"
        for rule in create_app(settings, Store(settings)).url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
        if not rule.rule.startswith(("/docs", "/play", "/openapi.json")) and rule.rule != "/"
    }
    assert routes == set(OPERATIONS)


@pytest.mark.parametrize("name", OPERATIONS)
def test_an_operation_has_a_chosen_id_its_security_and_its_errors(name):
    operation = OPERATIONS[name]
    assert re.fullmatch("[a-z]+([A-Z][a-z]+)+", operation["operationId"])
    assert operation["summary"]
    assert operation["description"]
    statuses = set(operation["responses"])
    answers = [answer for status, answer in operation["responses"].items() if status < "400"]
    assert len({str(answer.get("content")) for answer in answers}) == 1, "clients need one type"
    if "/v1/" in name:
        assert operation["security"]
        assert statuses >= {"400", "422", "429", "503"}
    if "{match_id}" in name:
        assert ({"token": []} in operation["security"]) != name.endswith("/void")
        assert {} not in operation["security"]
        assert statuses >= {"401", "404"}
    if name.startswith("POST"):
        assert statuses >= {"413", "415"}


def test_every_schema_and_field_is_described():
    for name, schema in contract()["components"]["schemas"].items():
        assert schema["description"], name
        for field, about in schema.get("properties", {}).items():
            assert about["description"], f"{name}.{field}"


def test_every_choice_has_a_name_for_generators_to_use():
    for name, schema in contract()["components"]["schemas"].items():
        for field, about in schema.get("properties", {}).items():
            choices = about.get("items", about).get("enum", ())
            assert len(choices) <= 1, f"{name}.{field} needs an entry in api/contract/components.py"


def test_no_name_clashes_in_generated_code():
    schemas = contract()["components"]["schemas"]
    types = {name for name in schemas if "x-internal" not in schemas[name]}
    assert not types & {f"New{name}" for name in types}, "Go names a constructor so"
    assert not types & {"Error", "Image", "List", "Result", "State", "Table", "Text", "View"}
    values = [value for name in types for value in schemas[name].get("enum", ())]
    assert len(values) == len(set(values)), "Go makes one global constant of each enum value"
    tags = {tag for operation in OPERATIONS.values() for tag in operation["tags"]}
    assert not tags & set(contract()["webhooks"]["notice"]["post"]["tags"])


@pytest.mark.parametrize(
    "spoil",
    [
        lambda view: view.update(colour="red"),
        lambda view: view["table"].update(trick=[]),
        lambda view: view["table"].pop("piles"),
        lambda view: view["table"]["piles"][0].update(colour="red"),
    ],
    ids=["a new field", "the other kind's field", "a missing field", "a new field in a pile"],
)
def test_the_tests_hold_an_answer_to_exactly_what_is_documented(spoil, api):
    view = api.create().view()
    check_shape("MatchView", view)
    spoil(view)
    with pytest.raises(jsonschema_rs.ValidationError):
        check_shape("MatchView", view)


def test_the_contract_is_valid_openapi():
    assert contract()["openapi"].startswith("3.1")
    openapi_spec_validator.validate(contract())


def lint(path):
    redocly = node_modules(Path(__file__).parent) / ".bin/redocly"
    offline = os.environ | {"REDOCLY_TELEMETRY": "off", "REDOCLY_SUPPRESS_UPDATE_NOTICE": "true"}
    config = CONTRACT_PATH.with_name("redocly.yaml")
    command = [redocly, "lint", "--config", config, "--format", "stylish", path]
    return subprocess.run(command, env=offline, capture_output=True, text=True)


def test_the_contract_passes_the_strict_linter():
    linted = lint(CONTRACT_PATH)
    assert linted.returncode == 0, linted.stdout + linted.stderr


def test_the_linter_refuses_a_wrong_example(tmp_path):
    spoilt = CONTRACT_PATH.read_text("utf-8").replace('"status": "ok"', '"status": 1')
    assert json.loads(spoilt) != contract()
    (tmp_path / "spoilt.json").write_text(spoilt, "utf-8")
    linted = lint(tmp_path / "spoilt.json")
    assert linted.returncode == 1
    assert "no-invalid-media-type-examples" in linted.stdout
