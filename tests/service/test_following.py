"""Long polls and streams."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from deathdeck_service.matches import tokens
from tests.support.client import OPEN, PLAYER, bot, ok, refused
from tests.support.positions import GO_OUT, LAST_CARD, piles, play
from tests.support.servers import eventually


def told(messages):
    return [event for _, data in messages for event in data["events"]]


@pytest.fixture
def pool():
    with ThreadPoolExecutor(4) as pool:
        yield pool


def test_a_long_poll_is_answered_by_a_move_on_another_process(api, served, pool):
    match = api.create(position=piles("5H 3C 6D 9C 9D 9H", "6H"))
    assert match.view(1, after=1, wait=0.2)["events"] == []
    assert match.view(1, until="my_turn", wait=0.2)["table"]["turn"] == 0
    any_change = pool.submit(match.through(served).view, 1, after=1, wait=30)
    my_turn = pool.submit(match.through(served).view, 1, after=1, until="my_turn")
    ok(match.move(0, play("5H", 0)))
    assert any_change.result()["events"][0]["card"] == "5H"
    ok(match.move(0, play("3C", 1)))
    ok(match.move(0, play("6D", 2)))
    assert my_turn.result()["you"]["legal_moves"] == [play("6H", 0), play("6H", 2)]
    assert my_turn.result()["events"] == match.events(1, after=1)


def test_a_long_history_comes_in_whole_versions(api):
    match = api.create(seats=[bot()] * 4, options={"max_deals": 3, "target_score": 9999})
    last = match.play_out()
    page = match.view(after=0)
    assert page["events_through"] == page["events"][-1]["version"] == 200 < last["version"]
    messages = match.stream(params={"after": 0}).through(last["version"])
    assert [version for version, _ in messages] == list(range(1, last["version"] + 1))
    assert [version for version, data in messages if "view" in data] == [last["version"]]
    assert told(messages) == match.events()
    this_deal = match.events(after=last["deal_version"] - 1)
    assert [event["deal"] for event in this_deal if event["type"] == "deal_started"] == [3]


def test_each_reader_of_a_stream_sees_only_its_own_cards(api, served):
    match = api.create("triple-death", [PLAYER, *[bot()] * 3], options={"max_deals": 1})
    streams = {who: match.through(served).stream(who, params={"after": 0}) for who in (0, "host")}
    last = match.play_out()["version"]
    for who, stream in streams.items():
        messages = stream.through(last)
        assert told(messages) == match.events(who)
        assert messages[-1][1]["view"] == match.view(who)
        assert {event["seat"] for event in told(messages) if "cards" in event} == {who} - {"host"}


def test_a_stream_starts_with_the_view_or_resumes_where_it_was(api):
    match = api.create()
    for _ in range(3):
        match.step()
    assert next(match.stream(0)) == (4, {"events": [], "view": match.view(0)})
    assert next(match.stream(params={"after": 1}))[0] == 2
    assert next(match.stream(params={"after": 1}, headers={"Last-Event-ID": "2"}))[0] == 3
    assert next(match.stream(headers={"Last-Event-ID": "99"}))[1]["view"]["version"] == 4
    refused(match.get(0, "/stream", headers={"Last-Event-ID": "x"}), 422, "invalid_request")


def test_a_name_or_a_reference_cannot_forge_a_message(api):
    name = "\n\nid: 9\r\ndata: {}\u2028\x85"
    match = api.create(seats=[OPEN, OPEN], reference=name)
    match.join(name)
    response = match.get("host", "/stream?after=1", stream=True)
    chunk = next(c for c in response.iter_content(None) if c.startswith(b"id")).decode()
    first, second, _ = chunk.splitlines()
    assert first == "id: 2"
    assert json.loads(second.removeprefix("data: "))["view"]["reference"] == name


def test_a_ticket_opens_one_stream_and_nothing_else(api, served):
    match, other = api.create(), api.create()
    ticket = ok(match.post(1, "/tickets"))["ticket"]
    stream = match.through(served).stream(None, params={"ticket": ticket})
    assert next(stream)[1]["view"]["you"] == match.view(1)["you"]
    refused(match.move(ticket, {"type": "draw"}), 401, "unauthorized")
    refused(match.get(None, params={"ticket": ticket}), 401, "unauthorized")
    refused(other.get(None, "/stream", params={"ticket": ticket}), 401, "unauthorized")
    expired = tokens.new_ticket(match.id, tokens.digest(match.tokens[1]), 1_700_000_000)
    for wrong in (expired, match.tokens[1], ticket[:-1]):
        refused(match.get(None, "/stream", params={"ticket": wrong}), 401, "unauthorized")


def test_a_browser_can_choose_the_language_of_its_stream(api):
    stream = api.create().stream(params={"after": 0, "language": "ru"})
    assert stream.response.headers["Content-Language"] == "ru"
    assert not next(stream)[1]["events"][0]["text"].isascii()


def test_a_stream_ends_with_its_token_or_its_match(api, served):
    match = api.create()
    ticket = ok(match.post(0, "/tickets"))["ticket"]
    far = match.through(served)
    lost = [far.stream(0), far.stream(None, params={"ticket": ticket})]
    watcher = far.stream()
    for stream in (*lost, watcher):
        next(stream)
    ok(match.post("host", "/seats/0/token"))
    assert [list(stream) for stream in lost] == [[], []]
    refused(match.get(None, "/stream", params={"ticket": ticket}), 401, "unauthorized")
    assert next(watcher)[1]["events"][0]["type"] == "token_replaced"
    match.send("DELETE", "host")
    assert list(watcher) == []


def test_a_stream_loses_nothing_across_restarts(site):
    redis = site.start_redis(durable=True)
    reader, writer = site.api(heartbeat_seconds=1), site.local()
    match = writer.client.create(seed="restarts")
    stream = match.through(reader.client).stream(0, params={"after": 0})
    messages = stream.through(match.step()["version"])
    redis.kill()
    redis.start()
    eventually(lambda: match.get().ok)
    messages += stream.through(match.step()["version"])
    reader.kill()
    match.step()
    reader.start().ready()
    stream = match.through(reader.client).stream(0, headers={"Last-Event-ID": "3"})
    messages += stream.through(match.step()["version"])
    assert [version for version, _ in messages] == [1, 2, 3, 4, 5]
    assert told(messages) == match.events(0)
    assert b": heartbeat" in stream.response.iter_lines(chunk_size=None)


def test_a_reader_that_reads_nothing_holds_nobody_up(api, server):
    match = api.create(seats=[bot()] * 4, options={"max_deals": 4, "target_score": 9999})
    with socket.socket() as slow:
        slow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
        slow.connect(("127.0.0.1", server.port))
        head = f"Host: a\r\nAuthorization: Bearer {match.tokens['watch']}"
        slow.sendall(f"GET /v1/matches/{match.id}/stream HTTP/1.1\r\n{head}\r\n\r\n".encode())
        views = (data["view"] for _, data in match.stream() if "view" in data)
        assert next(view for view in views if view["status"] == "finished")["deal"] == 4


def test_waiters_are_capped_share_one_subscription_and_end_on_shutdown(site, pool):
    server = site.api(max_waiters=3, heartbeat_seconds=60)
    match = server.client.create(position=LAST_CARD)
    streams = [match.stream(), match.stream()]

    def wait(seconds):
        return match.get(params={"after": 2, "wait": seconds})

    poll = pool.submit(eventually, lambda: wait(30))  # again, if the probe below had the last place
    eventually(lambda: wait(0.001).status_code == 503)
    refused(match.get("watch", "/stream"), 503, "unavailable")
    assert server.answers("/healthz")
    ok(match.move(0, GO_OUT))
    assert all(stream.through(2) for stream in streams)
    assert len(site.redis.client.client_list("pubsub")) == 1
    assert server.stop() == 0
    # Had they outlasted the grace period, they would have been cut off instead.
    assert (ok(poll.result())["version"], [list(stream) for stream in streams]) == (2, [[], []])
