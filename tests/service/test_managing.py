"""An app manages its matches with nothing but its secret key."""

import uuid

import pytest

from deathdeck_service.store import keyspace
from tests.support.client import OPEN, PLAYER, at_once, bot, ok, refused
from tests.support.positions import GO_OUT, LAST_CARD
from tests.support.servers import Site

NO_TOKEN = None


@pytest.fixture(scope="module")
def keyed(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("keyed")) as site:
        site.anyone = site.local().client
        yield site


@pytest.fixture
def name():
    return f"app-{uuid.uuid4().hex}"


@pytest.fixture
def app(keyed, name):
    return keyed.anyone.with_key(keyed.make_key(name))


def test_the_key_does_what_the_host_token_does_and_sees_no_hand(app):
    match = app.create(seats=[PLAYER | {"reference": "u1"}, OPEN], reference="t1")
    assert match.view(NO_TOKEN) == match.view("host")
    started = ok(match.post(NO_TOKEN, "/start", key="1"))
    assert (started["you"], started["reference"]) == (None, "t1")
    assert not any("cards" in event for event in match.events(NO_TOKEN))
    assert ok(match.post(NO_TOKEN, "/start", key="1")) == started
    ticket = ok(match.post(NO_TOKEN, "/tickets"))["ticket"]
    for stream in (match.stream(NO_TOKEN), match.stream(NO_TOKEN, params={"ticket": ticket})):
        assert next(stream)[1]["view"] == match.view("host")
    ok(match.post(NO_TOKEN, "/abandon"))
    assert match.send("DELETE", NO_TOKEN).status_code == 204
    refused(match.get(NO_TOKEN), 404, "not_found")


def test_a_token_is_believed_before_a_key_and_a_revoked_key_not_at_all(keyed, app):
    match = app.create()
    assert match.view(0)["you"]["seat"] == 0
    refused(match.get("dds_guess"), 401, "unauthorized")
    stream = match.stream(NO_TOKEN)
    next(stream)
    keyed.keys("revoke", app.api_key)
    refused(match.get(NO_TOKEN), 401, "unauthorized")
    match.step()
    assert list(stream) == []


# The list


def found(app, **query):
    pages = [ok(app.get("/v1/matches", params=query))]
    while cursor := pages[-1]["next_cursor"]:
        pages.append(ok(app.get("/v1/matches", params=query | {"cursor": cursor})))
    listed = [match for page in pages for match in page["matches"]]
    assert len({match["id"] for match in listed}) == len(listed)
    return {match["id"] for match in listed}


def ids(*matches):
    return {match.id for match in matches}


@pytest.fixture
def four(app):
    ana = PLAYER | {"name": "Ana", "reference": "user 1"}
    waiting = app.create(seats=[ana, OPEN], reference="room")
    playing = app.create("triple-death", [PLAYER] * 3 + [ana], reference="room 2")
    won = app.create(seats=[ana, PLAYER], position=LAST_CARD, options={"max_deals": 1})
    ok(won.move(0, GO_OUT))
    return waiting, playing, won, app.create(reference="room")


def assert_found(app, four):
    waiting, playing, won, other = four
    assert found(app, status="playing", limit=1) == ids(playing, other)
    assert found(app, status="finished") == ids(won)
    assert found(app, game="triple-death") == ids(playing)
    assert found(app, reference="room") == ids(waiting, other)
    assert found(app, seat_reference="user 1", limit=2) == ids(waiting, playing, won)
    assert found(app, seat_reference="user 1", game="death-joker", status="waiting") == ids(waiting)
    assert found(app, seat_reference="room") == found(app, status="abandoned") == set()


def test_the_list_is_filtered_and_shows_seats_and_winners(keyed, app, four):
    assert_found(app, four)
    assert found(keyed.anyone.with_key(keyed.make_key("stranger")), reference="room") == set()
    (entry,) = ok(app.get("/v1/matches?status=finished"))["matches"]
    assert entry["winners"] == [0]
    assert entry["seats"][0] == {
        "seat": 0,
        "kind": "player",
        "name": "Ana",
        "level": None,
        "reference": "user 1",
        "player_id": None,
        "place": 1,
    }
    refused(app.get("/v1/matches?status=done"), 422, "invalid_request")


def test_a_filter_reads_only_the_matches_that_it_finds(keyed, app, four):
    for _ in range(30):
        app.create()
    keyed.redis.client.config_resetstat()
    assert found(app, reference="room 2") == ids(four[1])
    assert keyed.redis.client.info("commandstats")["cmdstat_hmget"]["calls"] == 1


def test_an_expired_match_leaves_the_index(keyed, name, app, four):
    keyed.redis.client.delete(*(keyspace.match(match.id) for match in four))
    assert found(app, game="death-joker") == found(app) == set()
    assert keyed.redis.client.keys(f"*:{name}") == []


# Joining with a reference


def join(app, match, reference, **options):
    body = {"join_code": match.join_code, "reference": reference, "name": reference}
    return app.post("/v1/joins", body, **options)


def test_a_second_join_by_one_reference_gives_the_same_seat_and_token(app):
    match = app.create(seats=[OPEN | {"reference": "kept"}, OPEN, OPEN])
    grants = [ok(answer) for answer in at_once(join, [(app, match, "ana")] * 4)]
    assert {(grant["seat"], grant["seat_token"]) for grant in grants} == {
        (1, grants[0]["seat_token"])
    }
    assert match.view()["version"] == 2
    assert [ok(join(app, match, who))["seat"] for who in ("kept", "boris", "ana")] == [0, 2, 1]
    assert found(app, seat_reference="ana") == ids(match)
    assert "reference" not in str(ok(join(app, match, "ana")))
    refused(join(app, match, "cleo"), 409, "match_full")

    ok(match.post(grants[0]["seat_token"], "/leave"))
    assert len(ok(join(app, match, "ana"))["match"]["you"]["hand"]) == 20


def test_a_join_never_brings_a_replaced_token_back(app):
    match = app.create(seats=[OPEN, OPEN])
    leaked = ok(join(app, match, "ana"))["seat_token"]
    ok(match.post(NO_TOKEN, "/seats/0/token"))
    again = ok(join(app, match, "ana"))
    assert (again["seat"], again["match"]["events"][0]["type"]) == (0, "token_replaced")
    refused(match.get(leaked), 401, "unauthorized")


def test_a_joiner_s_reference_leaves_with_them(app):
    match = app.create(seats=[OPEN, OPEN | {"reference": "kept"}, OPEN])
    for who in ("ana", "kept"):
        ok(match.post(ok(join(app, match, who))["seat_token"], "/leave"))
    assert [seat.get("reference") for seat in match.view("host")["seats"]] == [None, "kept", None]
    assert found(app, seat_reference="ana") == set()


def test_only_the_match_s_own_secret_key_vouches_for_a_reference(keyed, name, app):
    match = app.create(seats=[PLAYER | {"reference": "ana"}, OPEN])
    refused(join(keyed.anyone, match, "ana"), 401, "unauthorized")
    for key in (keyed.make_key(name, "--publishable"), keyed.make_key("stranger")):
        refused(join(keyed.anyone.with_key(key), match, "ana"), 403, "forbidden")
    assert match.view()["version"] == 1


def test_deleting_a_match_leaves_no_name_of_one_who_left_in_its_rematch(keyed, app):
    gone = PLAYER | {"name": "Zlatko", "reference": "user-zlatko"}
    match = app.create(seats=[PLAYER | {"name": "Ana"}, gone, bot() | {"name": "Owl"}])
    ok(match.post(1, "/leave"))
    ok(match.post("host", "/abandon"))
    again = ok(match.post("host", "/rematch", key="again"), 201)
    assert [seat["name"] for seat in again["seats"]] == ["Ana", None, "Owl"]
    match.send("DELETE", "host")
    redis = keyed.redis.client
    redis.config_set("rdbcompression", "no")
    dumps = b"".join(redis.dump(key) for key in redis.scan_iter()).lower()
    assert (b"owl" in dumps, b"zlatko" in dumps) == (True, False)


def test_a_host_never_gets_the_token_of_a_guest(app):
    match = app.create(seats=[PLAYER, PLAYER, OPEN], options={"max_deals": 1})
    ok(match.post("host", "/seats/1/open"))
    for _ in range(2):
        match.join()

    def refused_to_the_host(*seats):
        for seat in seats:
            refused(match.post("host", f"/seats/{seat}/token"), 403, "forbidden")

    refused_to_the_host(1, 2)
    refused(match.post("host", "/seats/2/open"), 409, "wrong_status")
    ok(match.post("host", "/seats/2/bot"))
    refused_to_the_host(2)
    ok(match.post("host", "/abandon"))
    match.id = ok(match.post("host", "/rematch"), 201)["id"]
    refused_to_the_host(1, 2)
    assert match.view(1)["you"]["seat"] == 1

    for _ in range(2):
        assert ok(match.post("host", "/seats/0/token"))["seat"] == 0
    for seat in (0, 1):
        assert ok(match.post(NO_TOKEN, f"/seats/{seat}/token"))["seat"] == seat
    refused_to_the_host(0, 1)
