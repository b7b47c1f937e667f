"""A Redis that has reached `maxmemory`."""

from tests.faults.audit import audit
from tests.faults.crowd import Crowd
from tests.support.client import ok, refused, some_move
from tests.support.servers import eventually


def test_a_full_redis_refuses_new_work_and_spoils_nothing(site):
    redis = site.start_redis().client
    worker, api, key = site.worker(), site.api(rate_limit=None), site.make_key("crowd")
    client = api.client.with_key(site.make_key("other"))
    match, unwanted = client.create(), client.create()
    view = match.on_turn()
    seat, move = view["you"]["seat"], some_move(view)

    with Crowd([api.url], key) as crowd:
        crowd.reach(20)
        parts = worker.family()
        # The limit is met in mid-play, by whichever write comes to it.
        redis.config_set("maxmemory", redis.info("memory")["used_memory"] + 100_000)
        eventually(lambda: crowd.counts["503"] > 10, what="refusals")
        redis.config_set("maxmemory", 1)

        problem = refused(match.move(seat, move, key="once"), 503, "unavailable")
        assert "full" in problem["detail"]
        order = {"game": "death-joker", "seats": [{"kind": "open"}] * 2}
        refused(client.post("/v1/matches", order), 503, "unavailable")
        assert match.view(seat) == view
        ok(client.post("/v1/games/death-joker/deal", {}))
        assert unwanted.send("DELETE", "host").status_code == 204
        assert "deathdeck_redis_up 1.0" in client.metrics()
        eventually(lambda: "OutOfMemoryError" in worker.output())

        redis.config_set("maxmemory", 0)
        assert ok(match.move(seat, move, key="once"))["version"] == view["version"] + 1
        crowd.play_on(20)
    assert audit(crowd).findings == []
    assert worker.family() == parts
