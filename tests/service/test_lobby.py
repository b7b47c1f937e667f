"""Who sits where, and what the host can do about it."""

import re

import pytest

from deathdeck import verify_record
from tests.support.client import OPEN, PLAYER, bot, ok, refused
from tests.support.positions import GO_OUT, LAST_CARD, piles
from tests.support.servers import eventually, lasting_keys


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
    before = lasting_keys(site.redis.client)
    match = api.create(seats=[PLAYER, OPEN], turn_seconds=60)
    match.join()
    match.step(key="move")
    assert match.send("DELETE", "host").status_code == 204
    refused(match.get(0), 404, "not_found")
    eventually(lambda: lasting_keys(site.redis.client) == before)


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


def test_a_new_join_code_ends_the_old_one(api):
    match = api.create(seats=[OPEN, OPEN])
    fresh = ok(match.post("host", "/join-code", key="leaked"))
    assert ok(match.post("host", "/join-code", key="leaked")) == fresh
    for path in ("/v1/joins", "/v1/joins/preview"):
        refused(api.post(path, {"join_code": match.join_code}), 404, "not_found")
    match.join_code = fresh["join_code"]
    assert [match.join()["seat"] for _ in range(2)] == [0, 1]
    refused(match.post("host", "/join-code"), 409, "wrong_status")


def test_a_preview_takes_no_seat_and_shows_no_reference(api):
    seats = [PLAYER | {"name": "Ana", "reference": "ours"}, OPEN]
    match = api.create(seats=seats, options={"max_deals": 3}, reference="ours")
    assert ok(api.post("/v1/joins/preview", {"join_code": match.join_code})) == {
        "game": "death-joker",
        "status": "waiting",
        "options": match.view()["options"],
        "seats": [
            {"seat": 0, "kind": "player", "name": "Ana"},
            {"seat": 1, "kind": "open", "name": None},
        ],
    }
    assert match.view()["version"] == 1


@pytest.mark.parametrize(("options", "decks"), [({}, 2), ({"decks": 3}, 3), ({"decks": 5}, 5)])
def test_a_match_starts_with_whoever_came(api, options, decks):
    seats = [OPEN, PLAYER | {"name": "Ana"}, OPEN, OPEN, PLAYER]
    match = api.create(seats=seats, options=options | {"max_deals": 1})
    ok(match.post("host", "/seats/3/bot"))
    ok(match.post("host", "/seats/3/open"))
    view = ok(match.post("host", "/start", {"fill": False}))
    assert [(event["type"], event["seat"]) for event in view["events"][:3]] == [
        ("seat_dropped", n) for n in (3, 2, 0)
    ]
    assert ([seat["name"] for seat in view["seats"]], view["options"]["decks"]) == (
        ["Ana", None],
        decks,
    )
    assert view["commitment"] == match.created["match"]["commitment"]
    assert len(match.events()) > len(view["events"])
    match.tokens |= {0: match.tokens[1], 1: match.tokens[4]}
    match.step()
    ok(match.post(0, "/resign"))
    assert verify_record(ok(match.get(0, "/record"))).winners == [1]


@pytest.mark.parametrize(
    ("order", "cause"),
    [
        ({"seats": [PLAYER, OPEN]}, "2 to 8 seats"),
        ({"game": "triple-death", "seats": [PLAYER] * 3 + [OPEN]}, "4 seats"),
        ({"seats": [PLAYER, PLAYER, OPEN], "position": piles("5H", "6H", "7C")}, "from a position"),
    ],
)
def test_but_only_if_the_game_allows_that_many(api, order, cause):
    match = api.create(**order)
    assert (
        cause
        in refused(match.post("host", "/start", {"fill": False}), 409, "wrong_status")["detail"]
    )
    assert match.view() == match.created["match"] | {"events": []}


def test_the_host_reopens_a_seat_before_the_start(api):
    match = api.create(seats=[PLAYER | {"name": "Ana"}, OPEN])
    refused(match.post("host", "/seats/1/open"), 409, "wrong_status")
    view = ok(match.post("host", "/seats/0/open"))
    assert (kinds(view)[0], view["seats"][0]["name"], match.view(0)["you"]) == (
        ("open", None),
        None,
        None,
    )
    assert [match.join()["seat"] for _ in range(2)] == [0, 1]
    refused(match.post("host", "/seats/0/open"), 409, "wrong_status")


def test_the_host_gives_a_seat_back_to_the_token_that_held_it(api):
    match = api.create(
        seats=[PLAYER, bot()], position=LAST_CARD, bot_pause_seconds=10, turn_seconds=60
    )
    for seat in (0, 1):
        refused(match.post("host", f"/seats/{seat}/restore"), 409, "wrong_status")
    ok(match.post(0, "/leave"))
    view = ok(match.post("host", "/seats/0/restore"))
    assert (kinds(view)[0], view["seconds_left"]) == (("player", None), 60)
    ok(match.move(0, GO_OUT))


@pytest.mark.parametrize("route", ["bot", "token", "open", "restore"])
def test_a_seat_is_changed_only_at_the_version_that_the_host_saw(api, route):
    match = api.create(seats=[PLAYER, OPEN])
    ok(match.post("host", "/seats/0/bot"))
    stale = match.post("host", f"/seats/0/{route}", {"version": 1})
    assert refused(stale, 409, "stale_version")["version"] == 2
    ok(match.post("host", f"/seats/0/{route}", {"version": 2}))
