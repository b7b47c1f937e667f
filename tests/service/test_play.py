"""Whole matches over HTTP, on real Redis, RQ and gunicorn."""

import pytest

from deathdeck import verify_record
from tests.support.cases import start_of
from tests.support.client import GAMES, PLAYER, bot, ok, refused, some_move


@pytest.mark.parametrize("game", GAMES)
def test_a_player_finishes_a_match_against_every_level(api, game):
    seats = [PLAYER, bot("easy"), bot("medium"), bot("hard")]
    options = {"target_score": 6} if game == "life-after-death" else {}
    match = api.create(game, seats, options=options | {"max_deals": 3}, seed="whole match")
    view = match.view(0, until="my_turn")
    while view["status"] == "playing":
        assert view["table"]["turn"] == 0
        ok(match.move(0, some_move(view), view["version"]))
        view = match.view(0, until="my_turn")

    assert view["status"] == "finished"
    scores = ok(match.get(0, "/scores"))
    start = 5 if game == "life-after-death" else 0
    changes = [deal["changes"] for deal in scores["deals"]]
    assert scores["totals"] == [start + sum(column) for column in zip(*changes, strict=True)]
    assert len(scores["deals"]) == view["deal"]
    assert scores["deals"][-1] == view["last_result"]
    assert verify_record(ok(match.get("watch", "/record"))).winners == view["winners"] != []
    versions = [event["version"] for event in match.events(0)]
    assert sorted(set(versions)) == list(range(1, view["version"] + 1))


@pytest.mark.parametrize("game", GAMES)
def test_bots_play_a_match_alone(api, game):
    match = api.create(game, [bot("easy"), bot("medium")] * 2, options={"max_deals": 2})
    assert match.play_out()["status"] == "finished"


def test_a_seed_fixes_the_cards_and_marks_the_match(api):
    hands = [api.create(seed=seed).view(0)["you"]["hand"] for seed in ("a", "a", "b", None)]
    assert hands[0] == hands[1] != hands[2] != hands[3]
    dealt = ok(api.post("/v1/games/death-joker/deal", {"seed": "a"}))
    assert dealt["position"]["hands"][0] == hands[0]
    assert api.create(seed="a").view()["practice"]
    assert not api.create().view()["practice"]


def test_the_last_move_its_score_and_the_next_deal_are_one_change(api):
    match = api.create(position=start_of("both Jokers stop the deal out of turn"))
    view = ok(match.move(1, {"type": "lay_down"}))
    assert (view["version"], view["deal"], view["status"]) == (2, 2, "playing")
    assert view["last_result"]["points"] == [34, 103]
    told = [event["type"] for event in view["events"]]
    assert told[:3] == ["laid_down", "deal_ended", "deal_started"]


def test_without_auto_deal_a_seat_or_the_host_deals(api):
    match = api.create(position=start_of("both Jokers stop the deal out of turn"), auto_deal=False)
    refused(match.post(0, "/deals"), 409, "wrong_status")
    before = match.view()["table"]
    view = ok(match.move(1, {"type": "lay_down"}))
    assert (view["status"], view["table"]) == ("between_deals", before)
    assert view["you"]["legal_moves"] == []
    assert match.view(1, until="my_turn")["status"] == "between_deals"
    refused(match.move(0, {"type": "draw"}), 409, "wrong_status")
    refused(match.post("watch", "/deals"), 403, "forbidden")
    dealt = ok(match.post("host", "/deals", key="deal"))
    assert (dealt["deal"], dealt["version"], dealt["you"]) == (2, 3, None)
    assert ok(match.post("host", "/deals", key="deal")) == dealt


def test_a_refusal_names_the_rule_and_changes_nothing(api):
    match = api.create(position=start_of("one card on each pile, in any order"))
    before = match.view(0)
    move = {"type": "play", "card": "3c", "pile": 0}
    problem = refused(match.move(0, move), 409, "illegal_move")
    assert (problem["reason"], problem["rule"]) == ("no_match", "D3")
    verdict = ok(match.post(0, "/validate", {"move": move}))
    assert verdict == {"legal": False} | {key: problem[key] for key in ("reason", "rule", "detail")}
    assert ok(match.post(0, "/validate", {"move": move | {"pile": 1}}))["legal"]
    assert refused(match.move(0, move | {"pile": 1}, 7), 409, "stale_version")["version"] == 1
    assert match.view(0) == before


def test_each_token_does_only_its_own_job(api):
    match, other = api.create(), api.create()
    for who in ("host", "watch"):
        assert match.view(who)["you"] is None
        refused(match.move(who, {"type": "draw"}), 403, "forbidden")
        refused(match.post(who, "/validate", {"move": {"type": "draw"}}), 403, "forbidden")
        refused(match.get(who, params={"until": "my_turn"}), 403, "forbidden")
    for stranger in (None, "nonsense", other.tokens[0], other.tokens["host"]):
        refused(match.get(stranger), 401, "unauthorized")
    refused(api.get("/v1/matches/" + "2" * 20, token=match.tokens[0]), 404, "not_found")
    refused(match.get("host", "/record"), 409, "wrong_status")
