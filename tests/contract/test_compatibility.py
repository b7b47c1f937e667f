import copy
import json
import shutil
import subprocess
import sys

import pytest

from openapi.compatibility import CURRENT, RELEASED, breaking_changes

RELEASE = json.loads(RELEASED.read_bytes())
NOW = json.loads(CURRENT.read_bytes())
GONE = object()
MOVES = "paths|/v1/matches/{match_id}/moves|post"
READ = "paths|/v1/matches/{match_id}|get"


def field(name):
    schema, _, member = name.partition(".")
    return f"components|schemas|{schema}|properties|{member}"


def changed(path, change, original=RELEASE):
    """A copy of a contract. `change` is a new value, a function of the old one, or GONE."""
    parent = contract = copy.copy(original)
    *steps, last = [int(key[1:]) if key[0] == "#" else key for key in path.split("|")]
    for step in steps:
        parent[step] = copy.copy(parent[step])
        parent = parent[step]
    if change is GONE:
        del parent[last]
    else:
        parent[last] = change(parent[last]) if callable(change) else change
    return contract


def adding(entry):
    return lambda entries: [*entries, entry]


def without(entry):
    return lambda entries: [kept for kept in entries if kept != entry]


def rewording(old, new):
    return lambda text: text.replace(old, new)


def test_nothing_breaks_a_client_of_the_last_release():
    assert breaking_changes(RELEASE, NOW) == []


NEW_QUERY = {"in": "query", "name": "extra", "schema": {"type": "string"}}
BREAKING = [
    (MOVES, GONE, "operations: POST /v1/matches/{match_id}/moves is gone"),
    (f"{MOVES}|operationId", "move", "operationId has changed"),
    (f"{MOVES}|tags", ["lobby"], "tags has changed"),
    (f"{MOVES}|security", [{"token": [], "appKey": []}], "a way to authenticate is gone"),
    ("paths|/healthz|get|security", [{"appKey": []}], "a way to authenticate is gone"),
    ("components|securitySchemes|appKey|name", "X-Key", "security: appKey has changed"),
    (f"{MOVES}|requestBody", GONE, "body is gone"),
    ("paths|/v1/games/{game}/deal|post|requestBody|required", True, "body is now required"),
    (f"{MOVES}|responses|200", GONE, "200 is gone"),
    (f"{MOVES}|responses|202", {"description": "Later"}, "202 is new"),
    (f"{MOVES}|responses|200|content|application/json", GONE, "application/json is gone"),
    (f"{MOVES}|responses|429|headers", GONE, "Retry-After is gone"),
    (f"{READ}|parameters|#1", GONE, "query after is gone"),
    (f"{READ}|parameters", adding(NEW_QUERY | {"required": True}), "extra is now required"),
    (f"{READ}|parameters|#2|schema|maximum", 20, "query wait: maximum has changed"),
    (field("NewMatch.seed"), GONE, "NewMatch: seed is gone"),
    (field("NewMatch.seed") + "|type", "string", "NewMatch.seed: null is now refused"),
    (field("NewSeat.name") + "|maxLength", 20, "PlannedSeat.name: maxLength has changed"),
    (field("NewSeat.name") + "|minLength", 1, "PlannedSeat.name: minLength has changed"),
    (field("NewSeat.name") + "|pattern", "^[a-z]+$", "PlannedSeat.name: pattern has changed"),
    (field("NewSeat.name") + "|enum", ["Ana"], "PlannedSeat.name: any value is now refused"),
    ("components|schemas|NewMatch|required", adding("seed"), "NewMatch: seed is now required"),
    ("components|schemas|Level|enum", without("easy"), "easy is now refused"),
    (
        "components|schemas|Seat|additionalProperties",
        False,
        "additionalProperties has changed",
    ),
    (field("ViewFields.deadline") + "|format", "date", "View.deadline: format has changed"),
    (
        field("ViewFields.seconds_left") + "|format",
        "float",
        "View.seconds_left: format has changed",
    ),
    (field("ViewFields.dealer"), GONE, "View: dealer is gone"),
    (field("ViewFields.version") + "|type", "string", "View.version: string can now be sent"),
    (field("ViewFields.id") + "|type", ["string", "null"], "View.id: null can now be sent"),
    (
        field("ViewFields.winners") + "|items|type",
        "string",
        "View.winners[]: string can now be sent",
    ),
    ("components|schemas|ViewFields|required", without("you"), "View: you may now be missing"),
    ("components|schemas|MatchStatus|enum", adding("paused"), "paused can now be sent"),
    ("components|schemas|Table|discriminator|mapping|tricks", GONE, "tricks is now refused"),
    (field("TricksTable.won"), GONE, "won is gone"),
    (field("StreamMessage.view"), GONE, "StreamMessage: view is gone"),
    (field("WebhookData.totals"), GONE, "WebhookData: totals is gone"),
    ("components|schemas|Webhook|required", without("data"), "data may now be missing"),
    (field("Event.type") + "|description", rewording("`drew`", "`drawn`"), "`drew` is gone"),
    (field("Problem.code") + "|description", rewording("(409)", "(412)"), "(409) is gone"),
    (field("Problem.reason") + "|description", rewording("own_four", "own"), "`own_four` is gone"),
]


@pytest.mark.parametrize(("path", "change", "report"), BREAKING, ids=[row[2] for row in BREAKING])
def test_a_breaking_change_is_named(path, change, report):
    found = breaking_changes(RELEASE, changed(path, change))
    assert any(line.endswith(report) for line in found), found


BEHIND_A_PLAIN_TYPE = [
    (field("CardTable.won"), GONE, "CardTable: won is gone"),
    (field("CardTable.turn") + "|type", "string", "CardTable.turn: integer is now refused"),
    ("components|schemas|CardTable|required", adding("piles"), "piles is now required"),
    ("components|schemas|InnerList|type", "string", "InnerList: array is now refused"),
    ("components|schemas|PilesTable|required", without("open"), "open may now be missing"),
    ("components|schemas|PlannedSeat|required", ["kind", "name"], "name is now required"),
    (field("ViewFields.dealer"), GONE, "View: dealer is gone"),
]


@pytest.mark.parametrize(("path", "change", "report"), BEHIND_A_PLAIN_TYPE)
def test_a_flat_type_or_a_second_name_hides_no_break(path, change, report):
    found = breaking_changes(RELEASE, changed(path, change, NOW))
    assert any(line.endswith(report) for line in found), found


def test_a_renamed_schema_is_breaking_since_generated_types_bear_its_name():
    text = json.dumps(RELEASE).replace('"Hint"', '"Advice"').replace('/Hint"', '/Advice"')
    assert breaking_changes(RELEASE, json.loads(text)) == ["schemas: Hint is gone"]


@pytest.mark.parametrize(
    ("path", "change"),
    [
        ("paths|/v1/leagues", RELEASE["paths"]["/v1/games"]),
        (f"{MOVES}|description", "Other words."),
        (f"{MOVES}|security", adding({"appKey": []})),
        (f"{MOVES}|responses|451", {"description": "A new error"}),
        (f"{READ}|parameters", adding(NEW_QUERY)),
        (field("NewMatch.league"), {"type": "string"}),
        (field("NewSeat.name") + "|maxLength", 1000),
        ("components|schemas|NewMatch|required", without("game")),
        ("components|schemas|Level|enum", adding("expert")),
        (field("ViewFields.league"), {"type": "string"}),
        (field("ViewFields.dealer") + "|type", "integer"),
        ("components|schemas|Event|required", adding("count")),
        (field("Event.type") + "|description", lambda text: text + "\n- `sneezed`: Bless you."),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_addition_is_not_breaking(path, change):
    assert breaking_changes(RELEASE, changed(path, change)) == []


def test_the_command_fails_until_the_contract_is_frozen_again(tmp_path):
    script = shutil.copy(CURRENT.with_name("compatibility.py"), tmp_path)
    shutil.copy(RELEASED, tmp_path)
    (tmp_path / CURRENT.name).write_text(json.dumps(changed(field("ViewFields.dealer"), GONE)))

    def run(*flags):
        done = subprocess.run([sys.executable, script, *flags], capture_output=True, text=True)
        return done.returncode, done.stderr

    assert run() == (1, "MatchView: dealer is gone\n")
    assert run("--freeze") == (0, "")
    assert run() == (0, "")
