"""Who gets in."""

import uuid

import pytest

from deathdeck_service.settings import Settings
from tests.support.client import OPEN, PLAYER, ok, refused
from tests.support.players import new_player
from tests.support.positions import GO_OUT, LAST_CARD

ORDER = {"game": "death-joker", "seats": [PLAYER, PLAYER]}


def assert_shut(client):
    refused(client.post("/v1/matches", ORDER), 401, "unauthorized")
    refused(client.get("/v1/matches"), 401, "unauthorized")
    refused(client.get("/v1/games"), 401, "unauthorized")
    refused(client.post("/v1/games/death-joker/deal"), 401, "unauthorized")


def test_the_first_key_shuts_the_door_and_revoking_it_leaves_it_shut(site):
    anyone = site.local().client
    ok(anyone.get("/v1/games"))
    app = anyone.with_key(site.make_key("shop"))
    assert_shut(anyone)
    assert_shut(anyone.with_key("ddk_guess"))

    match = app.create(seats=[PLAYER, OPEN], position=LAST_CARD).through(anyone)
    key_id, name, kind, _, state = site.keys("list").stdout.split()
    assert (name, kind, state) == ("shop", "secret", "active")
    assert site.keys("revoke", key_id).exit_code == 0
    assert site.keys("list").stdout.split()[-1] == "revoked"
    assert_shut(app)
    assert_shut(site.local().client)

    match.join()  # codes and tokens need no key
    ok(match.move(0, GO_OUT))
    ok(anyone.get("/readyz"))


def test_a_retried_join_is_known_whatever_has_become_of_its_app_s_key(site):
    api_key, retry_key = site.make_key("shop"), str(uuid.uuid4())
    app = site.local().client.with_key(api_key)
    body = {"join_code": app.create(seats=[OPEN, OPEN]).join_code}
    first = ok(app.post("/v1/joins", body, key=retry_key))
    site.keys("revoke", api_key)
    assert ok(site.local().client.with_key(api_key).post("/v1/joins", body, key=retry_key)) == first


def test_a_proxy_shuts_the_door_unless_the_operator_opts_out(site):
    assert_shut(site.local(trusted_proxies="127.0.0.1").client)
    opted_out = site.local(trusted_proxies="127.0.0.1", allow_keyless=True).client
    site.make_key("shop")
    ok(opted_out.post("/v1/matches", ORDER), 201)
    refused(opted_out.get("/v1/matches"), 401, "unauthorized")


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "cards.example"])
def test_so_does_any_address_beyond_loopback(host):
    assert Settings(host=host).exposed
    assert not any(Settings(host=near).exposed for near in ("127.0.0.1", "::1", "localhost"))


def test_an_app_lists_its_own_matches_in_pages(site):
    anyone = site.local().client
    ours, theirs = (anyone.with_key(site.make_key(app)) for app in ("ours", "theirs"))
    made = [ours.create(reference=str(number)) for number in range(12)]
    retry_key = str(uuid.uuid4())
    twins = [ok(app.post("/v1/matches", ORDER, key=retry_key), 201) for app in (theirs, ours)]
    made.pop(5).send("DELETE", "host")

    pages = [ok(ours.get("/v1/matches", params={"limit": 5}))]
    while cursor := pages[-1]["next_cursor"]:
        pages.append(ok(ours.get("/v1/matches", params={"limit": 5, "cursor": cursor})))
    listed = [match for page in pages for match in page["matches"]]
    assert [len(page["matches"]) for page in pages] == [5, 5, 2]
    assert {m["id"] for m in listed} == {twins[1]["match"]["id"], *(match.id for match in made)}
    times = [match["created_at"] for match in listed]
    assert times == sorted(times, reverse=True)
    assert [m["id"] for m in ok(theirs.get("/v1/matches"))["matches"]] == [twins[0]["match"]["id"]]


def test_a_publishable_key_creates_and_referees_and_no_more(site):
    anyone = site.local(webhook_hosts="127.0.0.1:9").client
    phone = anyone.with_key(site.make_key("shop", "--publishable"))
    match = phone.create()
    ok(phone.post("/v1/games/death-joker/deal"))
    refused(phone.get("/v1/matches"), 403, "forbidden")
    hooked = ORDER | {"webhook_url": "http://127.0.0.1:9/"}
    for order in (hooked, ORDER | {"webhook_events": ["timed_out"]}):
        refused(phone.post("/v1/matches", order), 403, "forbidden")
    back_end = anyone.with_key(site.make_key("shop"))
    assert [listed["id"] for listed in ok(back_end.get("/v1/matches"))["matches"]] == [match.id]


def test_live_matches_are_capped_for_each_app(site):
    anyone = site.local(max_live_matches=2).client
    busy, other = (anyone.with_key(site.make_key(app)) for app in ("busy", "other"))
    match, _ = busy.create(), busy.create()
    refused(busy.post("/v1/matches", ORDER), 429, "rate_limited")
    other.create()
    ok(match.post("host", "/abandon"))
    busy.create()
    refused(match.post("host", "/rematch"), 429, "rate_limited")


def test_the_command_s_mistakes_get_one_sentence(site):
    site.make_key("shop")
    for mistake in (
        ("create", "a b"),
        ("revoke", "nothing"),
        ("webhook-secret", "nobody"),
        ("webhook", "nobody", "https://app.example"),
        ("webhook", "shop", "app.example"),
        ("webhook", "shop", "https://app.example", "--events", "sneezed"),
        ("webhook", "shop", "https://app.example", "--off"),
    ):
        done = site.keys(*mistake)
        assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    site.redis.kill()
    assert site.keys("list").stderr.startswith("Error: Redis did not answer")


@pytest.mark.parametrize(
    "header",
    [{"X-Forwarded-For": "192.0.2.1"}, {"Forwarded": "for=192.0.2.1"}, {"X-Real-IP": "192.0.2.1"}],
)
def test_a_keyless_server_is_shut_to_whatever_comes_through_a_proxy(shared, header):
    keyless, opened = (shared.local(allow_keyless=on).client for on in (False, True))
    for path, body in (("/v1/matches", ORDER), ("/v1/players", {"name": "Ana"})):
        detail = refused(keyless.post(path, body, headers=header), 401, "unauthorized")["detail"]
        assert "deathdeck keys create" in detail
        assert "--allow-keyless" in detail
        ok(opened.post(path, body, headers=header), 201)
    ok(keyless.create().get(0, headers=header))
    ok(keyless.get("/readyz", headers=header))


def test_metrics_need_their_token_wherever_keys_are_required(site):
    unset, with_token = site.local(metrics_token=None).client, site.local(metrics_token="t").client
    assert unset.get("/metrics").ok
    refused(unset.get("/metrics", headers={"X-Forwarded-For": "192.0.2.1"}), 401, "unauthorized")
    key = site.make_key("shop")
    for client in (unset, with_token, with_token.with_key(key)):
        for token in (None, "wrong", "é", key):
            refused(client.get("/metrics", token=token), 401, "unauthorized")
    assert "deathdeck_redis_up" in with_token.get("/metrics", token="t").text


def test_a_ticket_and_its_stream_end_with_the_key_that_asked_for_it(site, monkeypatch):
    monkeypatch.setattr("deathdeck_service.api.app_keys._CACHE_SECONDS", 0)
    anyone, key = site.local().client, site.make_key("shop")
    app = anyone.with_key(key)
    match, as_ana = app.create(), {"X-Player-Id": new_player(app).id}
    of_match = ok(match.post(None, "/tickets"))["ticket"]
    of_player = ok(app.post("/v1/me/tickets", headers=as_ana))["ticket"]
    stream = match.through(anyone).stream(None, params={"ticket": of_match})
    next(stream)

    site.keys("revoke", key)
    for path, ticket in ((f"{match.path}/stream", of_match), ("/v1/me/stream", of_player)):
        for sent in (ticket, ticket.partition("-")[0]):
            refused(anyone.get(path, params={"ticket": sent}), 401, "unauthorized")
    match.through(anyone).step()
    assert list(stream) == []
