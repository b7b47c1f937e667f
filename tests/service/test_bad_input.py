"""Bad input gets a problem that names the field and the cause, and changes nothing."""

import http.client
import json
import socket
from contextlib import closing

import pytest

from tests.support.client import PLAYER, ok, refused
from tests.support.positions import GO_OUT, LAST_CARD, piles

JSON = {"Content-Type": "application/json"}
MOVE = json.dumps({"move": GO_OUT})


@pytest.fixture
def match(api):
    match = api.create(position=LAST_CARD)
    yield match
    assert match.view()["version"] == 1


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"{'move': 1}",
        b'{"move": NaN}',
        MOVE.encode() + b"x",
        MOVE.encode("utf-16"),
        b'{"move": "\xff"}',
        b"[" * 30000,
        b"[" * 30000 + b"]" * 30000,
    ],
    ids=lambda body: str(body[:14]),
)
def test_broken_json(match, body):
    refused(match.post(0, "/moves", data=body, headers=JSON), 400, "malformed_json")


@pytest.mark.parametrize(
    ("body", "pointer", "cause"),
    [
        ("[]", "", "object"),
        ("null", "", "object"),
        ("{}", "/move", "required"),
        ('{"move": []}', "/move", "object"),
        ('{"move": ' + "[" * 900 + "]" * 900 + "}", "/move", "object"),
        ('{"move": {"type": "fly"}}', "/move/type", "one of"),
        ('{"move": {"type": ["draw"]}}', "/move/type", "string"),
        ('{"move": {"type": "play", "card": "1H"}}', "/move/card", "Not a card"),
        ('{"move": {"type": "play", "card": 7}}', "/move/card", "Not a card"),
        ('{"move": {"type": "play", "card": "\\ud800"}}', "/move/card", "surrogate"),
        ('{"move": {"type": "play", "suit": "X"}}', "/move/suit", "Not a suit"),
        ('{"move": {"type": "take", "pile": "0"}}', "/move/pile", "whole number"),
        ('{"move": {"type": "take", "pile": true}}', "/move/pile", "whole number"),
        ('{"move": {"type": "take", "pile": 0.5}}', "/move/pile", "whole number"),
        ('{"move": {"type": "take", "pile": 1e400}}', "/move/pile", "too large"),
        ('{"move": {"type": "take", "pile": ' + "9" * 5000 + "}}", "/move/pile", "too large"),
        ('{"move": {"type": "draw", "reverse": 1}}', "/move/reverse", "true or false"),
        ('{"move": {"type": "draw", "a/b": 1}}', "/move/a~1b", "Unknown"),
        ('{"move": {"type": "draw"}, "version": -1}', "/version", "than or equal"),
        ('{"move": {"type": "draw"}, "version": 99999999999999999999}', "/version", "than or"),
        ('{"move": {"type": "draw"}, "seat": 1}', "/seat", "Unknown"),
        ('{"\\udfff": 1}', "/?", "surrogate"),
    ],
    ids=lambda value: value[:50],
)
def test_a_move_of_the_wrong_shape(match, body, pointer, cause):
    problem = refused(match.post(0, "/moves", data=body, headers=JSON), 422, "invalid_request")
    assert problem["errors"][0]["pointer"] == pointer
    assert cause in problem["errors"][0]["detail"]


@pytest.mark.parametrize(
    ("fields", "pointer"),
    [
        ({"game": "poker"}, "/game"),
        ({"seats": [PLAYER]}, "/seats"),
        ({"seats": [PLAYER] * 9}, "/seats"),
        ({"game": "triple-death"}, "/seats"),
        ({"seats": [PLAYER, None]}, "/seats/1"),
        ({"seats": [PLAYER, {"kind": "bot", "level": "cruel"}]}, "/seats/1/level"),
        ({"seats": [PLAYER, {"kind": "player", "level": "hard"}]}, "/seats/1/level"),
        ({"seats": [PLAYER, {"kind": "player", "name": "x" * 65}]}, "/seats/1/name"),
        ({"options": {"discard": "chosen"}}, "/options/discard"),
        ({"options": {"max_deals": 0}}, "/options/max_deals"),
        ({"turn_seconds": 0}, "/turn_seconds"),
        ({"turn_seconds": 7 * 24 * 3600 + 1}, "/turn_seconds"),
        ({"seed": 7}, "/seed"),
        ({"position": piles("5H", "6C", "7C")}, "/position/hands"),
        ({"position": piles("5H 5H 5H", "6C")}, "/position/hands/0/2"),
        ({"position": LAST_CARD | {"table": {"kind": []}}}, "/position/table/kind"),
    ],
    ids=lambda value: str(value)[:50],
)
def test_a_match_that_cannot_be_made(api, fields, pointer):
    body = {"game": "death-joker", "seats": [PLAYER, PLAYER]} | fields
    problem = refused(api.post("/v1/matches", body), 422, "invalid_request")
    assert [error["pointer"] for error in problem["errors"]] == [pointer]


@pytest.mark.parametrize(
    "query",
    ["after=x", "after=-1", "after=" + "9" * 99, "wait=31", "wait=nan", "until=x", "afer=1"],
)
def test_a_bad_query(match, query):
    problem = refused(match.get(0, f"?{query}"), 422, "invalid_request")
    assert problem["errors"][0]["pointer"] == "/" + query.partition("=")[0]


def test_a_body_that_is_too_large_or_not_json(match, served):
    large = MOVE.encode() + b" " * 70_000
    refused(match.post(0, "/moves", data=large, headers=JSON), 413, "too_large")
    refused(
        match.through(served).post(0, "/moves", data=iter([large]), headers=JSON), 413, "too_large"
    )
    for headers in ({"Content-Type": "text/plain"}, {}, JSON | {"Content-Encoding": "gzip"}):
        refused(match.post(0, "/moves", data=MOVE, headers=headers), 415, "unsupported_media_type")


@pytest.mark.parametrize("connection", ["close", "keep-alive"])
def test_a_client_that_sends_everything_before_it_reads_gets_its_413(server, connection):
    with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as client:
        client.request("POST", "/v1/matches", b" " * 12_000_000, JSON | {"Connection": connection})
        assert json.load(client.getresponse())["code"] == "too_large"


def test_unknown_paths_and_methods_are_problems_too(api):
    for path in ("/v1", "/v1//games", "/v1/%00", "/v1/games/%ff"):
        refused(api.get(path), 404, "not_found")
    wrong = api.send("PUT", "/v1/games")
    refused(wrong, 405, "method_not_allowed")
    assert "GET" in wrong.headers["Allow"]


@pytest.mark.parametrize(
    ("head", "status", "code"),
    [
        (b"NONSENSE 7H", 400, "bad_request"),
        (b"GET /" + b"a" * 9000 + b" HTTP/1.1", 414, "too_large"),
        (b"GET /healthz HTTP/1.1\r\nX: " + b"a" * 20000, 431, "too_large"),
        (b"GET /healthz HTTP/1.1" + b"\r\nX: a" * 101, 431, "too_large"),
        (b"POST /v1/matches HTTP/1.1\r\nHost: a\r\nContent-Length: minus", 400, "bad_request"),
        (b"POST /v1/matches HTTP/1.1\r\nHost: a\r\nExpect: rain", 417, "bad_request"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_so_are_requests_that_are_not_http(server, head, status, code):
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(head + b"\r\n\r\n")
        answer = connection.recv(4096)
    problem = json.loads(answer.partition(b"\r\n\r\n")[2])
    assert (int(answer.split()[1]), problem["status"], problem["code"]) == (status, status, code)
    assert "NONSENSE" not in server.output()


def test_a_byte_order_mark_and_a_charset_do_no_harm(api):
    match = api.create(position=LAST_CARD)
    headers = {"Content-Type": "Application/JSON; charset=UTF-8"}
    assert ok(match.post(0, "/moves", data=MOVE.encode("utf-8-sig"), headers=headers))["deal"] == 2


def test_names_come_back_as_they_were_sent(api):
    names = ["Đorđe", "Жанна", "李雷", "👩‍👩‍👧", "e\u0301", " <b>{0}%s</b> "]
    match = api.create(seats=[PLAYER | {"name": name} for name in names])
    assert [seat["name"] for seat in match.view(after=0)["seats"]] == names


@pytest.mark.parametrize(("play", "page"), [(True, "play"), (False, "docs")])
def test_the_root_leads_a_browser_to_a_page_and_a_program_to_the_addresses(shared, play, page):
    api = shared.local(play=play).client
    browser = api.get("/", headers={"Accept": "text/html,*/*;q=0.8"}, allow_redirects=False)
    assert (browser.status_code, browser.headers["Location"]) == (302, page)
    addresses = ok(api.get("/"))
    assert set(addresses) == {page, "docs", "openapi", "games"}
    assert all(api.get(f"/{address}").ok for address in addresses.values())
