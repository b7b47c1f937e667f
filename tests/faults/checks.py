"""What must work on every kind of Redis."""

from tests.support.client import ok


def start_deathdeck(site, redis_url, queue_url=None):
    """An API server and a worker. Returns the server, and a client with an app's key."""
    where = {"redis_url": redis_url, "queue_url": queue_url}
    # With heartbeats this rare, a stream that is not woken fails its test.
    api = site.api(wait=False, heartbeat_seconds=60, rate_limit=None, **where)
    site.worker(**where)
    key = site.make_key("app", "--redis-url", redis_url)
    return api.ready(), api.client.with_key(key)


def check_the_extras(client):
    """Streams, hints, listing, deleting and metrics."""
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
    assert "deathdeck_redis_up 1.0" in client.get("/metrics").text
