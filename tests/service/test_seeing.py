"""Metrics, logs and CORS."""

import re

from prometheus_client.parser import text_string_to_metric_families

from tests.support.client import OPEN, PLAYER, bot, bot_move, ok
from tests.support.positions import piles, play
from tests.support.servers import eventually


def metric(server, name, **labels):
    families = text_string_to_metric_families(server.client.with_key(None).metrics())
    return sum(
        sample.value
        for family in families
        for sample in family.samples
        if sample.name == f"deathdeck_{name}" and labels.items() <= sample.labels.items()
    )


def test_metrics_add_up_over_gunicorn_s_workers(site):
    server = site.api(api_processes=2, heartbeat_seconds=1)
    match, streams = server.client.create(), []
    eventually(lambda: len(server.family()) == 3)
    for serving, stopped in (server.family()[1:], server.family()[:0:-1]):
        stopped.suspend()
        fresh = match.through(server.client.with_key(None))
        fresh.step()
        streams.append(fresh.stream())
        stopped.resume()
        last = serving
    assert metric(server, "moves_total") == metric(server, "open_streams") == 2
    assert metric(server, "requests_total", operation="makeMove", status="200") == 2
    assert metric(server, "request_seconds_count", operation="makeMove") == 2
    last.kill()
    eventually(lambda: server.answers() and metric(server, "open_streams") == 1)
    streams[0].close()
    eventually(lambda: metric(server, "open_streams") == 0)
    assert metric(server, "moves_total") == 2


def test_metrics_show_a_missing_worker_and_then_its_work(site):
    server = site.local()
    match = server.client.create(seats=[bot("hard")] * 2, seed="work", options={"max_deals": 1})
    assert metric(server, "queue_depth", queue="background") == 1
    assert metric(server, "queue_age_seconds", queue="background") > 0
    assert metric(server, "overdue_turns") == 0
    site.redis.client.zadd(site.redis.client.keys("*:due")[0], {match.id: 1})  # long ago
    assert metric(server, "overdue_turns") == 1
    site.worker()
    moves = match.play_out()["version"] - 1
    eventually(lambda: metric(server, "bot_moves_total", cause="bot") == moves)
    assert 0 < metric(server, "thinking_seconds_count", level="hard") <= moves
    assert metric(server, "queue_depth") == metric(server, "overdue_turns") == 0
    assert metric(server, "bot_failures_total") == 0
    site.redis.kill()
    assert (metric(server, "redis_up"), metric(server, "requests_total") > 0) == (0, True)


def test_the_logs_of_a_whole_match_hold_no_secret_and_no_card(site):
    api_key = site.make_key("shop")
    server, worker = site.api(log_level="debug"), site.worker(log_level="debug")
    api = server.client.with_key(api_key)
    match = api.create("triple-death", [PLAYER, OPEN, bot("hard"), bot()], options={"max_deals": 1})
    match.join('"}\nforged line')
    ticket = ok(match.post(0, "/tickets"))["ticket"]
    next(match.stream(None, params={"ticket": ticket}))
    match.post(0, "/hint")
    match.move(0, play("QS", 9), key="my retry key")
    bot_move(api, "death-joker", piles("5H 6H 3C", "9C"))
    api.get(f"/v1/{match.tokens[0]}?{ticket}", headers={"X-Request-ID": match.tokens[0]})
    api.get(f"/v1/matches/{match.tokens[0]}", token=match.tokens[0])
    api.get("/" + "x" * 9000 + ticket)
    match.play_out()
    record = match.get(0, "/record", headers={"X-Request-ID": "trace-7"})
    site.redis.kill()
    assert match.get(0).status_code == 503

    server.kill()  # or its log would grow between the readings
    logs = server.output() + worker.output()
    secrets = [api_key, ticket, match.join_code, ok(record)["secret"], *match.tokens.values()]
    assert [secret for secret in secrets if secret in logs] == []
    assert re.findall(r"\b(?:[A2-9TJQK][CDHS]|XX)\b|forged|my retry key", logs) == []
    assert len(server.log_lines()) == len(server.output().splitlines()) - 1  # its address
    line = next(line for line in server.log_lines() if line.get("request_id") == "trace-7")
    assert (line["operation"], line["match_id"], line["app"]) == ("getRecord", match.id, "shop")
    assert record.headers["X-Request-ID"] == "trace-7"


def test_only_the_listed_origins_may_call(site, api):
    listed = site.local(
        cors_origins="https://App.example:443/, capacitor://localhost, http://[::1]:80"
    ).client

    def allowed(client, origin, method="GET", path="/v1/games"):
        answer = client.send(method, path, headers={"Origin": origin})
        return answer.headers.get("Access-Control-Allow-Origin")

    for origin in ("https://app.example", "capacitor://localhost", "http://[::1]"):
        assert allowed(listed, origin) == allowed(listed, origin, path="/missing") == origin
    assert allowed(listed, "https://app.example.org") is allowed(api, "https://app.example") is None
    asked = {"Origin": "https://app.example", "Access-Control-Request-Method": "POST"}
    headers = "baggage, idempotency-key, sentry-trace, traceparent, x-requested-with"
    asked["Access-Control-Request-Headers"] = headers
    preflight = listed.send("OPTIONS", "/v1/matches/any/moves", headers=asked)
    assert preflight.ok
    assert preflight.headers["Access-Control-Allow-Headers"] == headers
    assert "Origin" in preflight.headers["Vary"]


def test_a_page_can_read_gunicorn_s_own_refusals_where_pages_may_call(site, served):
    asked = {"Origin": "https://app.example", "X-Long": "a" * 9000}
    for api, allowed in (
        (site.api(cors_origins="https://app.example").client, "*"),
        (served, None),
    ):
        answer = api.get("/missing", headers=asked)
        assert (answer.status_code, answer.headers.get("Access-Control-Allow-Origin")) == (
            431,
            allowed,
        )
