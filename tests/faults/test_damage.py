"""One match whose stored data is damaged."""

import json

import pytest

from deathdeck_service.store import keyspace
from tests.support.client import ok, refused
from tests.support.positions import GO_OUT, LAST_CARD
from tests.support.servers import eventually, lasting_keys

HARMS = {
    "not JSON": lambda redis, key: redis.hset(key, "state", "{"),
    "not an object": lambda redis, key: redis.hset(key, "state", "[]"),
    "not UTF-8": lambda redis, key: redis.hset(key, "state", b"\xff"),
    "lacks its fields": lambda redis, key: redis.hset(key, "state", '{"format": 1}'),
    "of the wrong type": lambda redis, key: redis.set(key, "text"),
}


def test_damaged_matches_spoil_no_list_and_no_clock_and_can_be_deleted(site):
    anyone, redis = site.local().client, site.redis.client
    app, rival = (anyone.with_key(site.make_key(name)) for name in ("app", "rival"))
    before, damaged = lasting_keys(redis), []
    for harm in [*HARMS.values()] * 2:
        damaged.append(app.create(turn_seconds=1))
        harm(redis, keyspace.match(damaged[-1].id))
    sound = app.create(position=LAST_CARD, turn_seconds=1, options={"max_deals": 1})
    for query in ({}, {"status": "playing"}, {"game": "death-joker", "limit": 1}):
        assert [m["id"] for m in ok(app.get("/v1/matches", params=query))["matches"]] == [sound.id]

    worker = site.worker()
    assert sound.view(after=1, wait=30)["events"][0]["type"] == "timed_out"
    ids = {match.id for match in damaged}
    eventually(lambda: {line.get("match_id") for line in worker.log_lines()} >= ids)

    for number, match in enumerate(damaged):
        assert "damaged" in refused(match.get(0, may_fail=True), 500, "internal_error")["detail"]
        refused(match.through(rival).send("DELETE", None), 401, "unauthorized")
        refused(match.send("DELETE", 0), 401, "unauthorized")
        assert match.send("DELETE", "host" if number % 2 else None).status_code == 204
        refused(match.get(0), 404, "not_found")
    sound.send("DELETE", "host")
    history = keyspace.history("app", "*")  # the counts outlive the match that finished
    eventually(lambda: lasting_keys(redis, "dd:{*") - set(redis.keys(history)) == before)


@pytest.mark.parametrize("key", [keyspace.log, lambda match_id: keyspace.due(match_id[0])])
def test_a_commit_that_meets_a_key_of_the_wrong_type_changes_nothing(site, caplog, key):
    match = site.local().client.create(position=LAST_CARD)
    site.redis.client.set(key(match.id), "text")
    refused(match.move(0, GO_OUT, may_fail=True), 500, "internal_error")
    assert match.view()["version"] == 1
    errors = [record for record in caplog.records if record.levelname == "ERROR"]
    assert [record.fields["match_id"] for record in errors] == [match.id]


def test_a_commit_is_given_its_numbers_as_text(site, monkeypatch):
    """Redis 7.2.4 writes a Lua number such as 100000000 as 1e+8, and then refuses it."""
    api, words = site.local(idle_seconds=100_000), []

    def run(script, keys, *arguments, real=api.store.connection.run):
        if "plan.writes" in script.source:
            words.extend(word for write in json.loads(arguments[0])["writes"] for word in write)
        return real(script, keys, *arguments)

    monkeypatch.setattr(api.store.connection, "run", run)
    for seconds in (408_000, None):
        api.client.create(turn_seconds=seconds).step(key="move")
    assert "100000000" in words
    assert {type(word) for word in words} == {str}
