"""What must work on every kind of Redis."""

import uuid

from tests.support.client import Stream, ok
from tests.support.players import new_player, paired


def start_deathdeck(site, redis_url, queue_url=None):
    """An API server and a worker. Returns the server, and a client with an app's key."""
    where = {"redis_url": redis_url, "queue_url": queue_url}
    # With heartbeats this rare, a stream that is not woken fails its test.
    api = site.api(wait=False, heartbeat_seconds=60, rate_limit=None, **where)
    site.worker(**where)
    key = site.make_key("app", "--redis-url", redis_url)
    return api.ready(), api.client.with_key(key)


def check_the_extras(client):
    """Streams, hints, listing, deleting, metrics and players."""
    match = client.create()
    stream = match.stream(timeout=20)
    next(stream)
    for version in (2, 3):
        match.step()
        assert next(stream)[0] == version
    seat = match.view()["table"]["turn"]
    while not ok(match.post(seat, "/hint"))["move"]:
        pass
    assert ok(client.get("/v1/matches"))["matches"][0]["id"] == match.id
    assert match.send("DELETE", "host").status_code == 204
    assert list(stream) == []
    assert "deathdeck_redis_up 1.0" in client.metrics()
    check_players(client)


def check_players(client):
    ana, boris = new_player(client, reference=str(uuid.uuid4())), new_player(client)
    stream = Stream(ana.send("GET", "/v1/me/stream", stream=True, timeout=20), "PlayerEvents")
    next(stream)
    ok(ana.post(f"{boris.create(boris.seat, ana.invited)}/accept"))
    assert next(stream)[1]["events"][0]["type"] == "invited"
    path = paired(ana.second_device(), boris, turn_seconds=777)
    assert ana.send("DELETE", "/v1/me").status_code == 204
    list(stream)
    assert boris.rated()["wins"] == 1
    assert [match["status"] for match in boris.matches()] == ["finished"] * 2
    assert ana.id not in boris.get(path).text
    assert ok(boris.get("/v1/leaderboards/death-joker", around=boris.id))["entries"]
    for match in boris.matches():
        assert client.send("DELETE", f"/v1/matches/{match['id']}").ok
