"""Making players, their devices, and who may see what of them."""

import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from deathdeck_service.players.identity import MAX_DEVICES
from deathdeck_service.store import keyspace
from tests.support.client import OPEN, PLAYER, Stream, at_once, ok, refused
from tests.support.players import RemotePlayer, everything_in, new_player, paired
from tests.support.servers import eventually


def test_a_first_launch_is_one_request_and_its_retry_makes_no_second_player(api, shared):
    key, body = str(uuid.uuid4()), {"name": "Жанна <b>"}
    first, again = (api.post("/v1/players", body, key=key) for _ in range(2))
    assert ok(first, 201) == ok(again, 201)
    assert again.headers["Idempotent-Replayed"] == "true"
    refused(api.post("/v1/players", {"name": "Other"}, key=key), 409, "idempotency_conflict")
    ana = RemotePlayer(api, first.json())
    me = ok(ana.get("/v1/me"))
    assert me == first.json()["player"] == ok(api.get(f"/v1/players/{ana.id}"))
    assert (me["name"], me["kind"], me["ratings"]) == ("Жанна <b>", "person", [])
    assert ok(ana.send("PATCH", "/v1/me", {"name": "Ana"})) == me | {"name": "Ana"}
    assert ana.token[-40:] not in str(shared.redis.client.hgetall(keyspace.player(ana.id)))


@pytest.mark.parametrize("name", ["", " \u200b", "x" * 65, 7, None])
def test_a_player_needs_a_name(api, name):
    problem = refused(api.post("/v1/players", {"name": name}), 422, "invalid_request")
    assert problem["errors"][0]["pointer"] == "/name"


def test_a_back_end_needs_to_store_nothing(new_app):
    (app, public), (rival, _) = new_app(), new_app()
    user = {"name": "Ana", "reference": "user-17"}
    answers = at_once(app.post, [("/v1/players", user)] * 4)
    assert sorted(answer.status_code for answer in answers) == [200, 200, 200, 201]
    (player_id,) = {answer.json()["player"]["id"] for answer in answers}
    assert len({answer.json()["player_token"] for answer in answers}) == 4
    (found,) = ok(app.get("/v1/players?reference=user-17"))["players"]
    assert (found["id"], found["reference"]) == (player_id, "user-17")
    assert ok(rival.get("/v1/players?reference=user-17"))["players"] == []
    assert ok(rival.post("/v1/players", user), 201)["player"]["id"] != player_id
    refused(public.post("/v1/players", user), 403, "forbidden")

    as_ana = {"X-Player-Id": player_id}
    seats = [{"kind": "player", "player_id": player_id}, PLAYER]
    made = ok(app.post("/v1/matches", {"game": "death-joker", "seats": seats}, headers=as_ana), 201)
    path = f"/v1/matches/{made['match']['id']}"
    assert len(ok(app.get(path, headers=as_ana))["you"]["hand"]) == 20
    assert ok(app.get(path))["you"] is None
    assert len(ok(app.get("/v1/me/matches", headers=as_ana))["matches"]) == 1
    for other in (public, rival, app.with_key(None)):
        for where in (path, "/v1/me"):
            refused(other.get(where, headers=as_ana), 401, "unauthorized")


def test_one_retry_key_is_each_vouched_player_s_own(app):
    codes = {
        ok(app.post("/v1/me/link-codes", key="1", headers={"X-Player-Id": p.id}))["link_code"]
        for p in (new_player(app), new_player(app))
    }
    assert len(codes) == 2


def test_only_the_secret_key_sees_a_reference(new_app):
    app, public = new_app()
    ana, boris = (new_player(app, name, reference=f"secret-{name}") for name in ("Ana", "Boris"))
    order = {"game": "death-joker", "seats": [ana.seat, boris.invited]}
    made = ok(ana.post("/v1/matches", order), 201)
    path = f"/v1/matches/{made['match']['id']}"
    seen = [made, ok(boris.post(f"{path}/accept")), ok(public.get(f"/v1/players/{ana.id}"))]
    seen.append(ok(public.get(path, token=made["host_token"])))
    for where in (path, f"/v1/players/{boris.id}", "/v1/me", "/v1/me/export", "/v1/me/matches"):
        seen.append(ok(ana.get(where)))
    assert "secret-" not in str(seen)
    assert [seat["reference"] for seat in ok(app.get(path))["seats"]] == [
        "secret-Ana",
        "secret-Boris",
    ]
    (listed,) = ok(app.get("/v1/matches?seat_reference=secret-Boris"))["matches"]
    assert listed["seats"][1]["player_id"] == boris.id


def test_apps_never_see_each_other_s_players(new_app):
    (app, _), (rival, rival_public) = new_app(), new_app()
    ana, stranger = new_player(app, kind="program"), new_player(rival, kind="program")
    ok(ana.get("/v1/me/events"))
    made = app.create(seats=[OPEN, OPEN])
    for caller in (rival, rival_public, stranger):
        refused(caller.get(f"/v1/players/{ana.id}"), 404, "not_found")
        refused(caller.get(f"/v1/leaderboards/death-joker?around={ana.id}"), 404, "not_found")
        assert ok(caller.get("/v1/programs"))["players"] == []
    for caller in (rival, stranger):
        order = {"game": "death-joker", "seats": [OPEN, ana.invited]}
        refused(caller.post("/v1/matches", order), 422, "invalid_request")
    for path in ("/v1/joins", "/v1/joins/preview"):
        refused(stranger.post(path, {"join_code": made.join_code}), 404, "not_found")
    code = ok(ana.post("/v1/me/link-codes"))["link_code"]
    refused(rival_public.post("/v1/links", {"link_code": code}), 404, "not_found")
    refused(ana.through(rival).get("/v1/me"), 401, "unauthorized")
    assert [ana.seek()["status"], stranger.seek()["status"]] == ["waiting", "waiting"]


@pytest.mark.parametrize(
    "typed",
    ["{}", " {} ", "“{}”", "https://app.example/link/{}", "app://open?link={}", "lower", "dashes"],
)
def test_a_link_code_is_read_as_typed_and_is_good_once(api, typed):
    ana, key = new_player(api), str(uuid.uuid4())
    code = ok(ana.post("/v1/me/link-codes"))["link_code"]
    forms = {"lower": code.lower(), "dashes": f"{code[:5]}-{code[5:]}"}
    body = {"link_code": forms.get(typed, typed.format(code))}
    grant = ok(api.post("/v1/links", body, key=key))
    assert grant["player"]["id"] == ana.id
    assert grant["player_token"] != ana.token
    assert ok(api.post("/v1/links", body, key=key)) == grant
    refused(api.post("/v1/links", body), 404, "not_found")


def test_of_racers_for_one_link_code_one_gets_it(api):
    body = ok(new_player(api).post("/v1/me/link-codes"))
    answers = at_once(api.post, [("/v1/links", {"link_code": body["link_code"]})] * 6)
    assert sorted(answer.status_code for answer in answers) == [200] + [404] * 5


def test_a_lost_device_loses_its_token_tickets_streams_polls_and_link_code(app):
    ana = new_player(app)
    lost, path = ana.second_device(), ana.create(ana.seat, PLAYER)
    tickets = {p: ok(lost.post(f"{p}/tickets"))["ticket"] for p in (path, "/v1/me")}
    streams = []
    for where, shape in ((path, "StreamMessage"), ("/v1/me", "PlayerEvents")):
        for how in ({"token": lost.token}, {"params": {"ticket": tickets[where]}}):
            streams.append(Stream(lost.client.get(f"{where}/stream", stream=True, **how), shape))
            next(streams[-1])
    refused(lost.client.get("/v1/me/stream", params={"ticket": tickets[path]}), 401, "unauthorized")
    code, seek = ok(lost.post("/v1/me/link-codes"))["link_code"], lost.seek()
    cursor, lost_id = ok(lost.get("/v1/me/events"))["cursor"], lost.device_id()
    held = [f"{path}?after=1&", f"/v1/me/events?after={cursor}&", f"/v1/seeks/{seek['id']}?"]
    with ThreadPoolExecutor() as pool:
        polls = [pool.submit(lost.get, f"{where}wait=30") for where in held]
        time.sleep(0.2)
        assert ana.send("DELETE", f"/v1/me/devices/{lost_id}").status_code == 204
        assert [poll.result().status_code for poll in polls] == [401] * 3
    assert [list(stream) for stream in streams] == [[]] * 4
    for where, ticket in tickets.items():
        refused(lost.client.get(f"{where}/stream", params={"ticket": ticket}), 401, "unauthorized")
    refused(lost.client.post("/v1/links", {"link_code": code}), 404, "not_found")
    assert ok(ana.get(path))["you"]["seat"] == 0
    refused(ana.send("DELETE", f"/v1/me/devices/{lost_id}"), 404, "not_found")


def another_token(app):
    grant = app.post("/v1/players", {"name": "Ana", "reference": "user-1"}).json()
    return RemotePlayer(app.with_key(None), grant)


def test_one_device_too_many_signs_out_the_one_least_lately_seen(app):
    devices = []
    for _ in range(MAX_DEVICES):
        devices.append(another_token(app))
        ok(devices[-1].get("/v1/me"))
    *_, newest = (another_token(app) for _ in range(3))
    ok(devices[0].get("/v1/me"))
    assert len(ok(newest.get("/v1/me/devices"))["devices"]) == MAX_DEVICES
    refused(devices[0].get("/v1/me"), 401, "unauthorized")


def test_tokens_that_are_never_used_sign_no_phone_out(app):
    phone = another_token(app)
    ok(phone.get("/v1/me"))
    first, *_, last = (another_token(app) for _ in range(30))
    assert len(ok(phone.get("/v1/me/devices"))["devices"]) == MAX_DEVICES
    refused(first.get("/v1/me"), 401, "unauthorized")
    ok(last.get("/v1/me"))


def test_what_anyone_can_do_is_limited_by_address(site):
    api = site.local(rate_limit=1000).client
    app, public = (api.with_key(site.make_key("app", *kind)) for kind in ((), ["--publishable"]))

    def is_limited(send, within):
        """The count starts again with each minute, so it tries enough for two."""
        return any(send().status_code == 429 for _ in range(2 * within + 1))

    anyone = new_player(public)
    assert is_limited(lambda: public.post("/v1/players", {"name": "Ana"}), 20)
    assert not is_limited(lambda: app.post("/v1/players", {"name": "Ana"}), 20)
    order = {"game": "death-joker", "seats": [OPEN, OPEN]}
    assert is_limited(lambda: anyone.post("/v1/matches", order), 20)
    assert not is_limited(lambda: api.post("/v1/links", {"link_code": "too short"}), 10)
    assert is_limited(lambda: api.post("/v1/links", {"link_code": "2" * 10}), 10)


def test_a_player_who_is_not_seen_expires_and_one_who_is_stays(site):
    site.worker()
    api = site.local(player_seconds=2).client
    ana, boris = new_player(api, "Anastasia"), new_player(api, "Boris")
    path = paired(ana, boris)
    assert ana.send("POST", f"{path}/resign").ok

    def is_gone():
        return ok(boris.get("/v1/me")) and "Anastasia" not in everything_in(site.redis.client)

    eventually(is_gone)
    refused(ana.get("/v1/me"), 401, "unauthorized")
    eventually(lambda: site.redis.client.hlen(keyspace.ratings(None, "death-joker", "skills")) == 1)
