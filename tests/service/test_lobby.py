"""Who sits where, and what the host can do about it."""

import re

import pytest

from tests.support.client import OPEN, PLAYER, bot, ok, refused
from tests.support.positions import GO_OUT, LAST_CARD


def kinds(view):
    return [(seat["kind"], seat["level"]) for seat in view["seats"]]


def test_a_match_waits_until_its_last_seat_is_taken(api, served):
    match = api.create(seats=[PLAYER, OPEN, OPEN])
    waiting = match.view(0)
    assert (waiting["status"], waiting["table"], waiting["you"]["hand"]) == ("waiting", None, [])
    assert re.fullmatch("[2-9A-HJKMNP-Z]{8}", match.join_code)
    refused(match.move(0, {"type": "draw"}), 409, "wrong_status")

    typed = f" {match.join_code[:4].lower()} -\u00a0{match.join_code[4:]}\n"
    first = ok(served.post("/v1/joins", {"join_code": typed, "name": "Ana"}))
    assert (first["seat"], first["match"]["status"]) == (1, "waiting")
    view = match.join("Boris")["match"]
    assert (view["status"], view["version"], len(view["you"]["hand"])) == ("playing", 3, 20)
    assert [seat["name"] for seat in view["seats"]] == [None, "Ana", "Boris"]
    assert view["commitment"] == waiting["commitment"]
    assert match.view(first["seat_token"])["you"]["seat"] == 1
    refused(api.post("/v1/joins", {"join_code": match.join_code}), 409, "match_full")
    for wrong in ("ZZZZZZZZ", "", "0"):
        refused(api.post("/v1/joins", {"join_code": wrong}), 404, "not_found")


def test_the_host_fills_open_seats_with_bots(api):
    match = api.create(seats=[OPEN, PLAYER, OPEN, OPEN], options={"max_deals": 1})
    ok(match.post("host", "/seats/2/bot"))
    view = ok(match.post("host", "/start", {"level": "easy"}))
    assert kinds(view) == [("bot", "easy"), ("player", None), ("bot", "medium"), ("bot", "easy")]
    refused(match.post("host", "/start"), 409, "wrong_status")
    assert match.play_out()["status"] == "finished"


@pytest.mark.parametrize(("who", "path"), [("host", "/seats/0/bot"), (0, "/leave")])
def test_a_bot_plays_on_and_the_old_token_only_watches(api, who, path):
    match = api.create(position=LAST_CARD, options={"max_deals": 1})
    assert kinds(ok(match.post(who, path, key="once")))[0] == ("bot", "medium")
    assert match.play_out()["winners"] == [0]
    assert ok(match.post(who, path, key="once"))["version"] == 2
    assert match.view(0)["you"] is None
    refused(match.move(0, GO_OUT), 403, "forbidden")


def test_leaving_before_the_start_opens_the_seat_again(api):
    match = api.create(seats=[OPEN, OPEN])
    left = match.join("Ana")["seat_token"]
    assert ok(match.post(left, "/leave"))["seats"][0]["name"] is None
    assert match.join("Boris")["seat"] == 0
    match.join()
    assert match.view(left)["you"] is None


def test_a_new_token_ends_the_old_one_and_everyone_is_told(api):
    match = api.create(position=LAST_CARD)
    grant = ok(match.post("host", "/seats/0/token", key="lost phone"))
    assert ok(match.post("host", "/seats/0/token", key="lost phone")) == grant
    refused(match.get(0), 401, "unauthorized")
    told = match.view(1, after=1)["events"]
    assert [(event["type"], event["seat"]) for event in told] == [("token_replaced", 0)]
    ok(match.move(grant["seat_token"], GO_OUT))


def test_a_new_token_takes_a_seat_back_from_its_bot_but_never_a_bot_s_own(api):
    match = api.create(seats=[PLAYER, PLAYER, bot()], bot_pause_seconds=10)
    ok(match.post(1, "/leave"))
    assert kinds(ok(match.post("host", "/seats/1/token"))["match"])[1] == ("player", None)
    refused(match.post("host", "/seats/2/token"), 409, "wrong_status")
    refused(match.post("host", "/seats/3/token"), 404, "not_found")


def test_only_the_host_manages(api):
    match = api.create(seats=[PLAYER, OPEN])
    for who in (0, "watch"):
        for path in ("/start", "/seats/1/bot", "/seats/0/token", "/abandon", "/rematch"):
            refused(match.post(who, path), 403, "forbidden")
        refused(match.send("DELETE", who), 403, "forbidden")
    assert match.view()["version"] == 1


def test_an_abandoned_match_can_be_read_but_not_played(api):
    match = api.create(position=LAST_CARD, turn_seconds=60)
    ok(match.post("host", "/abandon"))
    view = match.view(0, until="my_turn")
    assert (view["status"], view["deadline"], view["you"]["legal_moves"]) == ("abandoned", None, [])
    refused(match.move(0, GO_OUT), 409, "wrong_status")
    refused(match.get(0, "/record"), 409, "wrong_status")
    assert not ok(match.post(0, "/validate", {"move": GO_OUT}))["legal"]


def test_deleting_leaves_nothing_in_redis(site):
    api = site.local().client.with_key(site.make_key("app"))
    before = set(site.redis.client.keys())
    match = api.create(seats=[PLAYER, OPEN], turn_seconds=60)
    match.join()
    match.step(key="move")
    assert match.send("DELETE", "host").status_code == 204
    refused(match.get(0), 404, "not_found")
    assert set(site.redis.client.keys()) == before


def test_every_seat_can_follow_a_rematch(api):
    seats = [PLAYER | {"name": "Ana"}, PLAYER]
    match = api.create(seats=seats, position=LAST_CARD, options={"max_deals": 1}, turn_seconds=90)
    refused(match.post("host", "/rematch"), 409, "wrong_status")
    old = ok(match.move(0, GO_OUT))
    new = ok(match.post("host", "/rematch", key="again"), 201)
    assert ok(match.post("host", "/rematch", key="again"), 201) == new
    refused(match.post("host", "/rematch"), 409, "wrong_status")
    seen = match.view(1, after=old["version"])
    assert seen["rematch_id"] == seen["events"][0]["rematch_id"] == new["id"] != old["id"]
    assert (new["options"], new["turn_seconds"], new["practice"]) == (old["options"], 90, False)
    assert new["commitment"] != old["commitment"]
    match.id = new["id"]
    assert match.view(1)["seats"][0]["name"] == "Ana"
    assert match.play_out()["status"] == "finished"


def test_only_the_host_sees_references(api):
    seats = [PLAYER | {"reference": "ours-1"}, OPEN | {"reference": "ours-2"}]
    match = api.create(seats=seats, reference="ours-0", options={"max_deals": 1})
    shown = [match.created, match.join(), match.play_out(), ok(match.get(0, "/record"))]
    assert "ours-" not in str([*shown, match.events(0), match.view("watch")])
    view = match.view("host")
    assert [each["reference"] for each in (view, *view["seats"])] == ["ours-0", "ours-1", "ours-2"]
