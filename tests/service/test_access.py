"""Every route is shut unless it says otherwise, and opens only to its own kind of caller."""

import json
import re

import pytest

from deathdeck_service.api import app as api_app
from deathdeck_service.api.access import Access, requires
from deathdeck_service.api.blueprint import Blueprint
from deathdeck_service.api.schemas.service import Health
from openapi.capture import EXAMPLES_PATH
from tests.support.client import OPEN, PLAYER, ok, refused
from tests.support.contract import operation_at
from tests.support.positions import ENDGAME

HOSTS = {"host", "secret key"}
TOKENS = HOSTS | {"seat", "watch"}
KEYS = {"secret key", "publishable key", "another app's key"}
STRANGERS = {"nobody", "wrong token", "another match's token", "wrong key", "ticket"}
EVERYONE = TOKENS | KEYS | STRANGERS
OPEN_TO = {
    "/": EVERYONE,
    "/(healthz|readyz|metrics|openapi.json|docs.*|play.*)": EVERYONE,
    "POST /v1/joins(/preview)?": EVERYONE,
    "(GET|POST) /v1/games.*": KEYS,
    "POST /v1/matches": KEYS,
    "GET /v1/matches": KEYS - {"publishable key"},
    "GET M(/scores|/record)?": TOKENS,
    "POST M/tickets": TOKENS,
    "GET M/stream": TOKENS | {"ticket"},
    "POST M/(moves|validate|hint|leave|resign|return)": {"seat"},
    "POST M/deals": HOSTS | {"seat"},
    "POST M/(start|abandon|rematch|join-code|seats/<int:seat>/(bot|token|open|restore))": HOSTS,
    "DELETE M": HOSTS,
}
"""Written apart from the routes' own declarations. A new route needs a line here."""
EXAMPLES = json.loads(EXAMPLES_PATH.read_bytes())["operations"]


def open_to(method, rule):
    route = f"{method} {rule.rule}".replace("/v1/matches/<match_id>", "M")
    (callers,) = (who for form, who in OPEN_TO.items() if re.fullmatch(f"(GET )?{form}", route))
    return callers


def test_every_route_lets_in_its_own_callers_and_no_others(site):
    server = site.local()
    keys = {
        "secret key": site.make_key("ours"),
        "publishable key": site.make_key("ours", "--publishable"),
        "another app's key": site.make_key("theirs"),
        "wrong key": "ddk_guess",
    }
    app, tried = server.client.with_key(keys["secret key"]), 0
    other, match = app.create(), None
    for rule in server.app.url_map.iter_rules():
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            for who in sorted(EVERYONE):
                # While it waits for a player, no route has to wait for a worker.
                match = match or app.create(seats=[PLAYER, OPEN], position=ENDGAME)
                tokens = {"seat": match.tokens[0], "another match's token": other.tokens["host"]}
                token = (match.tokens | tokens | {"wrong token": "dds_guess"}).get(who)
                query = (
                    {"ticket": ok(match.post(0, "/tickets"))["ticket"]} if who == "ticket" else {}
                )
                facts = {"match_id": match.id, "game": "death-joker", "seat": "0", "name": "x"}
                path = re.sub(r"<(?:\w+:)?(\w+)>", lambda at, facts=facts: facts[at[1]], rule.rule)
                name = (operation_at(method, path) or {}).get("operationId")
                body = {} if name == "chooseBotMove" else EXAMPLES.get(name, {}).get("body")
                answer = server.client.with_key(keys.get(who)).send(
                    method, path, body, token=token, params=query, stream=True
                )
                answer.close()
                known = who in (TOKENS if "match_id" in rule.arguments else KEYS)
                if who in open_to(method, rule):
                    assert answer.status_code not in (401, 403, 500), (method, path, who)
                    if method != "GET" and "match_id" in rule.arguments:
                        match = None  # it may have changed
                else:
                    assert answer.status_code == (403 if known else 401), (method, path, who)
                    assert match.view()["version"] == 1
                tried += 1
    assert tried > 30 * len(EVERYONE)


@pytest.fixture
def trial(monkeypatch):
    blp = Blueprint("trial", __name__)
    monkeypatch.setattr(api_app, "BLUEPRINTS", (*api_app.BLUEPRINTS, blp))
    return blp


def test_a_route_that_declares_no_access_stops_the_start(shared, trial):
    @trial.patch("/v1/players/<player_id>")
    @trial.response(200, Health)
    def rename_player(player_id): ...

    with pytest.raises(RuntimeError, match="rename_player must declare its access"):
        shared.local()


def test_so_does_one_that_asks_for_a_token_of_no_match(shared, trial):
    @trial.patch("/v1/players/<player_id>")
    @requires(Access.TOKEN)
    @trial.response(200, Health)
    def rename_player(player_id): ...

    with pytest.raises(RuntimeError, match="a token, but of no match"):
        shared.local()


def test_a_route_that_forgets_to_try_the_token_answers_nobody(shared, trial):
    @trial.get("/v1/matches/<match_id>/secret")
    @requires(Access.TOKEN)
    @trial.response(200, Health)
    def tell_secret(match_id):
        return {"status": "the secret"}

    answer = shared.local().client.create().get("dds_guess", "/secret")
    assert "the secret" not in str(refused(answer, 500, "internal_error"))


def test_a_new_route_is_parsed_filtered_and_documented_by_its_decorators(shared, trial):
    @trial.patch("/v1/players/<player_id>")
    @requires(Access.ANYONE)
    @trial.response(200, Health)
    def rename_player(player_id):
        return {"status": "ok", "undeclared": 1}

    api = shared.local().client
    assert ok(api.send("PATCH", "/v1/players/7")) == {"status": "ok"}
    refused(api.send("PATCH", "/v1/players/7", {"name": "Ana"}), 422, "invalid_request")
    operation = ok(api.get("/openapi.json"))["paths"]["/v1/players/{player_id}"]["patch"]
    assert (operation["operationId"], operation["parameters"][0]["name"]) == (
        "renamePlayer",
        "player_id",
    )
