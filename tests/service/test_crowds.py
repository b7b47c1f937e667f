"""What many readers cost, and what one token or one app may have of a process."""

import time
from collections import Counter

import pytest

from deathdeck_service.api import stream as streaming
from deathdeck_service.matches import history
from deathdeck_service.store import keyspace
from tests.support.client import at_once, ok, refused
from tests.support.servers import eventually


def test_a_change_is_read_once_and_rendered_once_for_each_role_and_language(site, monkeypatch):
    writer, reader = site.local().client, site.local()
    match = writer.create()
    kinds = [("watch", "en"), ("watch", "ru"), (0, "en"), (1, "en")]
    far = match.through(reader.client)
    streams = [far.stream(who, params={"language": tongue}) for who, tongue in kinds * 10]
    eventually(lambda: site.redis.client.pubsub_shardchannels())
    for stream in streams:
        next(stream)
    calls = Counter()

    def count(owner, name):
        real = getattr(owner, name)

        def counted(*arguments):
            found = real(*arguments)
            calls[name] += name != "load" or found.hosted.version == 2
            return found

        monkeypatch.setattr(owner, name, counted)

    count(reader.store.matches, "load")
    count(reader.store.matches, "entries")
    count(streaming, "show")
    match.step()
    messages = at_once(next, zip(streams))
    assert calls == {"load": 1, "entries": 1, "show": len(kinds)}
    for (who, tongue), (version, data) in zip(kinds * 10, messages, strict=True):
        assert (version, data["view"]) == (2, match.view(who))
        assert data["events"][0]["text"].startswith("Player") == (tongue == "en")


def test_a_process_listens_only_for_its_readers_and_a_heartbeat_asks_redis_nothing(site):
    server = site.api(heartbeat_seconds=1)
    followed, _ = server.client.create(), server.client.create()
    streams, redis = [followed.stream() for _ in range(30)], site.redis.client
    assert eventually(redis.pubsub_shardchannels) == [keyspace.channel(followed.id).encode()]
    with site.redis.counting() as calls:
        followed.step()
    assert (calls["spublish"], calls["publish"]) == (1, 0)
    for stream in streams:
        stream.through(2)
    with site.redis.counting() as calls:
        time.sleep(1.2)
    assert calls["hget"] + calls["hmget"] <= 1
    for stream in streams:
        assert b": heartbeat" in stream.response.iter_lines(chunk_size=None)
        stream.close()
    eventually(lambda: not redis.pubsub_shardchannels())


@pytest.mark.parametrize("keyed", [True, False])
def test_one_token_and_one_app_leave_room_for_the_others(site, keyed):
    anyone = site.local(max_waiters=20, allow_keyless=True).client
    greedy = anyone.with_key(site.make_key("greedy")) if keyed else anyone
    popular, second = greedy.create(), greedy.create()
    held = [popular.stream() for _ in range(12)]
    ticket = ok(popular.post("watch", "/tickets"))["ticket"]
    for answer in (
        popular.get("watch", "/stream"),
        popular.get(None, "/stream", params={"ticket": ticket}),
        popular.get("watch", params={"after": 1, "wait": 1}),
    ):
        assert "token" in refused(answer, 429, "rate_limited")["detail"]
    held += [popular.stream(0), *(second.stream() for _ in range(5))]
    assert "app" in refused(second.get(0, "/stream"), 429, "rate_limited")["detail"]
    assert next(anyone.with_key(site.make_key("modest")).create().stream())[0] == 1
    held[0].close()
    assert next(popular.stream())[0] == 1


def test_a_long_record_is_read_in_pieces_between_which_other_requests_run(site, monkeypatch):
    match, pauses = site.local().client.create(options={"max_deals": 1}, seed="long"), []
    versions = match.play_out()["version"]
    whole = ok(match.get(0, "/record"))
    monkeypatch.setattr(history, "PAGE_VERSIONS", 5)
    monkeypatch.setattr(history, "let_others_run", lambda: pauses.append(1))
    assert ok(match.get(0, "/record")) == whole
    assert len(pauses) == (versions - 1) // 5 > 0
