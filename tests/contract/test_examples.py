import json

import pytest

from deathdeck import verify_record
from deathdeck_service.problems import STATUSES
from openapi.capture import EXAMPLES_PATH, capture
from tests.support.contract import check_shape, contract

AGAIN = "run `python -m openapi.capture`, and then `make contract`"
EXAMPLES = json.loads(EXAMPLES_PATH.read_bytes())
OPERATIONS = {
    operation["operationId"]: operation
    for item in contract()["paths"].values()
    for operation in item.values()
}


def name_in(reference):
    return reference["$ref"].rpartition("/")[2]


@pytest.mark.parametrize("name", OPERATIONS)
def test_an_operation_has_examples_that_fit_its_schemas(name):
    operation = OPERATIONS[name]
    for parameter in operation["parameters"]:
        assert parameter["in"] != "path" or "example" in parameter, AGAIN
    for status, part in [("", operation.get("requestBody", {})), *operation["responses"].items()]:
        for media in part.get("content", {}).values():
            if status >= "400":
                for code, reference in media["examples"].items():
                    problem = contract()["components"]["examples"][name_in(reference)]["value"]
                    assert (problem["code"], str(problem["status"])) == (code, status)
                    assert f"`{code}`" in part["description"]
            else:
                assert media.get("example"), AGAIN
                if "$ref" in media["schema"]:
                    check_shape(name_in(media["schema"]), media["example"])


def test_every_error_code_has_an_example_that_fits():
    components = contract()["components"]
    problems = [example["value"] for example in components["examples"].values()]
    problems += components["schemas"]["Problem"]["examples"]
    assert {problem["code"]: problem["status"] for problem in problems} == STATUSES, AGAIN
    for problem in problems:
        check_shape("Problem", problem)


def test_every_webhook_has_an_example_that_fits():
    content = contract()["webhooks"]["notice"]["post"]["requestBody"]["content"]
    examples = content["application/json"]["examples"]
    assert set(examples) == {"your_turn", "deal_ended", "match_ended"}
    for example in examples.values():
        check_shape("Webhook", example["value"])


def test_the_example_stream_has_a_message_that_fits():
    text = EXAMPLES["operations"]["streamMatch"]["answer"]
    check_shape("StreamMessage", json.loads(text.partition("data: ")[2]))


def test_the_example_record_is_sound():
    assert verify_record(EXAMPLES["operations"]["getRecord"]["answer"]).winners == [0]


def test_a_server_still_answers_as_the_examples_show(site):
    fresh = capture(site)
    assert {kind: list(found) for kind, found in fresh.items()} == {
        kind: list(found) for kind, found in EXAMPLES.items()
    }, AGAIN
    # The others hold ids, tokens and times, which are new in each run.
    for name in ("listGames", "dealPosition", "listLegalMoves", "tryMove", "scoreCards"):
        assert fresh["operations"][name] == EXAMPLES["operations"][name], AGAIN
