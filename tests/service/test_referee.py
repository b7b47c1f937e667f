"""The stateless routes."""

import pytest

from tests.support.cases import CASES, TRICKS, run_case
from tests.support.client import GAMES, ok, refused
from tests.support.positions import GO_OUT, LAST_CARD, piles, play


@pytest.mark.parametrize("game", GAMES)
def test_every_worked_example_holds_over_http(api, game):
    for case in (case for case in CASES if case["game"] == game):
        run_case(case, lambda **step: ok(api.post(f"/v1/games/{game}/validate", step)))


def test_every_worked_trick_holds_over_http(api):
    for trick in TRICKS:
        won = [[], [trick["cards"]], [], []]
        score = ok(api.post("/v1/games/life-after-death/score", {"won": won}))
        assert (score["points"], score["changes"]) == ([0, trick["points"], 0, 0], [-1, 1, -1, -1])


def test_the_games_describe_themselves(api):
    games = ok(api.get("/v1/games"))["games"]
    seats = [(game["id"], game["min_seats"], game["max_seats"]) for game in games]
    assert seats == [("death-joker", 2, 8), ("triple-death", 4, 4), ("life-after-death", 4, 4)]
    assert [len(game["rules"]) for game in games] == [26, 30, 14]
    assert ok(api.get("/v1/games/triple-death")) == games[1]
    refused(api.get("/v1/games/poker"), 404, "not_found")


@pytest.mark.parametrize("game", GAMES)
def test_an_app_can_keep_its_own_table(api, game):
    def ask(route, **body):
        return ok(api.post(f"/v1/games/{game}/{route}", body))

    order = {"seed": "own table", "options": {"hand_size": 6} if game == "triple-death" else {}}
    position, result = ask("deal", **order)["position"], None
    assert position == ask("deal", **order)["position"] != ask("deal")["position"]
    while result is None:
        move = ask("legal-moves", position=position)["legal_moves"][0]
        verdict = ask("validate", position=position, move=move)
        position, result = verdict["position"], verdict["result"]
    table = position["table"]
    score = ask(
        "score", **{"won": table["won"]} if "won" in table else {"hands": position["hands"]}
    )
    assert score == {key: result[key] for key in ("points", "changes", "breakdown")}


def test_a_score_is_itemised_and_limited_by_the_pack(api):
    path = "/v1/games/death-joker/score"
    score = ok(api.post(path, {"hands": [["joker", "2♣", "kd", "AS"], []]}))
    assert score["points"] == score["changes"] == [81, 0]
    assert [item["points"] for item in score["breakdown"][0]["items"]] == [20, 10, 1, 50]
    three = {"hands": [["5H", "5H"], ["5H"]]}
    assert refused(api.post(path, three), 422, "invalid_request")["errors"][0]["pointer"] == (
        "/hands/1/0"
    )
    assert ok(api.post(path, three | {"options": {"decks": 3}}))["points"] == [10, 5]
    refused(api.post(path, {"won": [[], [], [], []]}), 422, "invalid_request")


@pytest.mark.parametrize("move", [play("5H", 99), play("5H", -1), play("8C", 0), play("5H")])
def test_a_well_formed_move_is_illegal_and_not_invalid(api, move):
    body = {"position": piles("5H 8C", "6C"), "move": move}
    assert ok(api.post("/v1/games/death-joker/validate", body))["legal"] is False


def test_null_false_and_whole_floats_read_as_the_clean_move_does(api):
    def verdict(move):
        return ok(api.post("/v1/games/death-joker/validate", {"position": LAST_CARD, "move": move}))

    loose = {"type": "play", "card": " ♥\ufe0f5 ", "pile": 0.0, "suit": None, "reverse": False}
    assert verdict(loose) == verdict(GO_OUT)
    assert verdict(loose)["result"]["reason"] == "went_out"
