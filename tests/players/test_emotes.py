"""Emotes reach the table without touching the match."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from deathdeck_service import emotes
from deathdeck_service.store import keyspace
from tests.support.client import ok, refused
from tests.support.contract import check_shape
from tests.support.players import new_player, paired

HELLO = {"emote": "hello"}


def said(page):
    return [(each["seat"], each["emote"]) for each in page["emotes"]]


@pytest.mark.parametrize("language", ["ru", "sr"])
def test_every_emote_is_translated(api, language):
    english, other = (
        ok(api.get("/v1/emotes", headers={"Accept-Language": each}))["emotes"]
        for each in ("en", language)
    )
    assert {"hello", "good_game", "well_played", "thanks", "oops"} <= {e["emote"] for e in other}
    assert not {each["text"] for each in english} & {each["text"] for each in other}


def test_an_emote_wakes_a_poll_and_makes_no_version(app):
    match = app.create()
    before, cursor = match.view(), ok(match.get("watch", "/emotes"))["cursor"]
    with ThreadPoolExecutor() as pool:
        poll = pool.submit(match.get, "watch", "/emotes", params={"after": cursor, "wait": 30})
        first, again = (match.post(1, "/emotes", HELLO, key="one") for _ in "ab")
        page = ok(poll.result())
    assert page["emotes"] == [ok(first, 201)] == [ok(again, 201)]
    assert said(page) == [(1, "hello")]
    refused(match.post(1, "/emotes", {"emote": "oops"}, key="one"), 409, "idempotency_conflict")
    refused(match.post(1, "/emotes", {"emote": "<b>"}), 422, "invalid_request")
    assert ok(match.get(0, "/emotes", params={"after": page["cursor"]}))["emotes"] == []
    assert match.view() == before


def test_a_stream_carries_new_emotes_only_if_asked_and_keeps_its_id(app):
    match = app.create()

    def messages(**query):
        response = match.get(0, "/stream", params=query, stream=True)
        return (text for text in response.iter_lines(None, delimiter=b"\n\n") if b"data:" in text)

    with_emotes, without = messages(emotes="true", language="ru"), messages()
    assert next(with_emotes).startswith(b"id: 1\n")
    assert next(without).startswith(b"id: 1\n")
    ok(match.post(1, "/emotes", HELLO), 201)
    name, data = next(with_emotes).decode().split("\n")
    check_shape("Emote", sent := json.loads(data.removeprefix("data: ")))
    assert (name, sent["text"]) == ("event: emote", "Привет!")
    ok(match.post(0, "/resign"))
    assert next(with_emotes).startswith(b"id: 2\n")
    assert next(without).startswith(b"id: 2\n")


def test_emotes_work_for_a_while_after_the_end_and_go_with_the_match(app, keyed, monkeypatch):
    players = [new_player(app) for _ in range(3)]
    path = paired(*players)
    for player in players[:2]:
        ok(player.post(f"{path}/resign"))
    ok(players[0].post(f"{path}/emotes", {"emote": "good_game"}), 201)
    assert "good_game" not in players[0].get(f"{path}/record").text
    monkeypatch.setattr(emotes, "AFTER_THE_END_SECONDS", -1)
    refused(players[2].post(f"{path}/emotes", HELLO), 409, "wrong_status")
    assert app.send("DELETE", path).ok
    assert not keyed.redis.client.exists(keyspace.emotes(path[-20:]))


def test_a_blocked_player_s_emotes_reach_everyone_else(app):
    ana, boris, vera = players = [new_player(app) for _ in range(3)]
    path = paired(*players)
    assert ana.send("PUT", f"/v1/me/blocks/{boris.id}").ok
    for player, emote in ((boris, "oops"), (vera, "hello")):
        ok(player.post(f"{path}/emotes", {"emote": emote}), 201)
    heard = [[emote for _, emote in said(ok(player.get(f"{path}/emotes")))] for player in players]
    assert heard == [["hello"], ["oops", "hello"], ["oops", "hello"]]


def test_a_thousand_emotes_stay_bounded_and_silence_no_other_seat(app, keyed):
    match = app.create()
    statuses = Counter(match.post(0, "/emotes", HELLO).status_code for _ in range(1000))
    assert statuses.keys() == {201, 429}
    assert statuses[201] <= 2 * emotes.MAX_A_MINUTE
    ok(match.post(1, "/emotes", HELLO), 201)
    assert len(said(ok(match.get(1, "/emotes")))) == statuses[201] + 1
    assert keyed.redis.client.ttl(keyspace.emotes(match.id)) > 0
