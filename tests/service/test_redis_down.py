"""Without Redis, matches answer 503 and the referee works on. Then all recovers unaided."""

import pytest

from tests.support.client import PLAYER, bot, ok, refused
from tests.support.positions import GO_OUT, LAST_CARD


@pytest.mark.parametrize(("down", "up"), [("kill", "start"), ("freeze", "thaw")])
def test_the_api_and_the_worker_outlive_redis(site, down, up):
    redis = site.start_redis(durable=True)
    server, _ = site.api(rate_limit=None), site.worker()
    api = server.client
    match = api.create(seats=[PLAYER, bot()], position=LAST_CARD, options={"max_deals": 2})
    getattr(redis, down)()

    for answer in (match.get(0), match.move(0, GO_OUT, key="out"), api.get("/readyz")):
        refused(answer, 503, "unavailable")
    ok(api.get("/healthz"))
    verdict = api.post("/v1/games/death-joker/validate", {"position": LAST_CARD, "move": GO_OUT})
    assert ok(verdict)["legal"]

    getattr(redis, up)()
    server.ready()
    assert ok(match.move(0, GO_OUT, key="out"))["version"] == 2
    assert match.play_out()["status"] == "finished"


def test_both_can_start_before_redis(site):
    redis = site.start_redis()
    redis.kill()
    server, _ = site.api(wait=False), site.worker()
    ok(server.ready("/healthz").client.get("/v1/games"))
    redis.start()
    match = server.ready().client.create(seats=[bot(), bot()], options={"max_deals": 1})
    assert match.play_out()["status"] == "finished"


def test_the_referee_knows_the_keys_that_it_has_seen_and_lets_in_no_other(site):
    api_key = site.make_key("shop")
    anyone = site.local().client
    ok(anyone.with_key(api_key).get("/v1/games"))
    site.redis.kill()
    ok(anyone.with_key(api_key).get("/v1/games"))
    refused(anyone.get("/v1/games"), 401, "unauthorized")
    refused(anyone.with_key("ddk_unseen").get("/v1/games"), 503, "unavailable")
