"""Rate limits."""

import time
from itertools import cycle, islice

import pytest

from deathdeck_service.api.limits import Limits
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store
from tests.support.client import OPEN, PLAYER, at_once, ok, refused
from tests.support.players import new_player


@pytest.fixture
def one_minute():
    """Limits are counted by the clock's minute. Call this just before counting."""

    def wait():
        if (left := 60 - time.time() % 60) < 6:
            time.sleep(left)

    return wait


def admitted(answers):
    answers = list(answers)
    refused(answers[-1], 429, "rate_limited")
    return sum(answer.status_code != 429 for answer in answers)


def test_a_token_s_limit_is_shared_by_all_processes(site, one_minute):
    first, second = (site.local(rate_limit=10).client for _ in range(2))
    match = first.create()
    one_minute()
    doors = islice(cycle([match, match.through(second)]), 14)
    assert admitted(door.get(0) for door in doors) == 10
    ok(match.get(1))
    ok(first.get("/readyz"))


def test_an_address_is_believed_only_from_a_trusted_proxy(site, one_minute):
    direct = site.local(rate_limit=2, allow_keyless=True).client
    proxied = site.local(rate_limit=2, trusted_proxies="127.0.0.0/8", allow_keyless=True).client

    def ask(client, *forwarded):
        return (client.get("/v1/games", headers={"X-Forwarded-For": hops}) for hops in forwarded)

    one_minute()
    assert admitted(ask(direct, *(f"192.0.2.{n}" for n in range(6)))) == 4
    # The caller wrote the first address itself; the proxy added the second.
    assert admitted(ask(proxied, *(f"192.0.2.{n}, 198.51.100.7" for n in range(6)))) == 4
    assert admitted(ask(proxied, *(f"2001:db8::{n}" for n in range(6)))) == 4
    ok(next(ask(proxied, "198.51.100.8")))


def test_each_key_has_a_limit_of_its_own(site, one_minute):
    anyone = site.local(rate_limit=1).client
    busy, other = (anyone.with_key(site.make_key(app)) for app in ("busy", "other"))
    one_minute()
    assert admitted(busy.get("/v1/games") for _ in range(12)) == 10
    ok(other.get("/v1/games"))


def test_wrong_join_codes_are_throttled(site, one_minute):
    api = site.local(rate_limit=None).client
    match = api.create(seats=[OPEN, OPEN])
    one_minute()
    codes = [f"ZZZZZZZ{letter}" for letter in "ABCDEFGHJKMN"] + [match.join_code]
    for _ in range(12):  # what cannot be a code is no guess
        refused(api.post("/v1/joins", {"join_code": "ABCD234"}), 404, "not_found")
    paths = cycle(["/v1/joins", "/v1/joins/preview"])
    assert admitted(api.post(next(paths), {"join_code": code}) for code in codes) == 10


def test_a_stranger_with_a_publishable_key_cannot_fill_its_app(site, one_minute):
    phone = site.local(rate_limit=None).client.with_key(site.make_key("shop", "--publishable"))
    order = {"game": "death-joker", "seats": [PLAYER, OPEN]}
    one_minute()
    assert admitted(phone.post("/v1/matches", order, key=f"{n:k>32}") for n in range(22)) == 20
    ok(phone.post("/v1/matches", order, key="k" * 31 + "0"), 201)  # a repeat is not a new match


def test_a_rematch_counts_as_a_new_match_of_a_publishable_key(site, one_minute):
    anyone = site.local(rate_limit=None).client
    phone, back_end = (anyone.with_key(site.make_key("shop", *k)) for k in (["--publishable"], ()))

    def rematches(match):
        for _ in range(25):
            ok(match.post("host", "/abandon"))
            yield (answer := match.post("host", "/rematch"))
            if not answer.ok:
                return
            match.id = answer.json()["id"]

    one_minute()
    assert admitted(rematches(phone.create().through(anyone))) == 19
    assert all(rematches(back_end.create().through(anyone)))


def test_no_code_can_be_tried_while_guesses_cannot_be_counted(site):
    api = site.local(rate_limit=None).client
    lobby, link_code = api.create(seats=[OPEN, OPEN]), ok(new_player(api).post("/v1/me/link-codes"))
    site.redis.client.config_set("maxmemory", 1)
    tries = [
        *(("/v1/joins/preview", {"join_code": code}) for code in (lobby.join_code, "ZZZZZZZZ")),
        *(("/v1/joins", {"join_code": code}) for code in (lobby.join_code, "ZZZZZZZZ")),
        *(("/v1/links", {"link_code": code}) for code in (link_code["link_code"], "Z" * 10)),
    ]
    assert len({str(refused(api.post(*each), 503, "unavailable")) for each in tries}) == 1


def test_a_client_that_never_pauses_meets_no_default_limit(site):
    match = site.local(rate_limit=None).client.create("triple-death", [PLAYER] * 4, seed="fast")
    assert match.play_out()["status"] == "finished"


def test_requests_that_arrive_together_waste_none_of_the_limit(site, one_minute):
    limits = Limits(Store(Settings(redis_url=site.start_redis().url)), 5000)

    def ask():
        for _ in range(250):
            limits.count_request("192.0.2.1", None, None)
            time.sleep(0.0001)  # the rest of the request

    one_minute()
    at_once(ask, [()] * 16)
    counted = sum(int(site.redis.client.get(key)) for key in site.redis.client.scan_iter())
    assert 3900 <= counted <= 4000 + 2 * 16 * 10  # each may be left with a batch of ten


def test_a_refused_query_is_counted_too(site, one_minute):
    api = site.local(rate_limit=1).client
    one_minute()
    assert [api.get("/v1/games?a=1&a=2").status_code for _ in range(3)] == [422, 422, 429]
