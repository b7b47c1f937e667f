"""A failover behind one address, and turn clocks that an outage must not use up."""

import time
from contextlib import closing
from datetime import datetime
from types import SimpleNamespace

import pytest

from deathdeck_service.matches.clocks import deadline_of
from tests.faults.failover import fail_over, start_replica
from tests.faults.proxy import Proxy
from tests.support.client import PLAYER, bot, ok, refused
from tests.support.positions import GO_OUT, LAST_CARD
from tests.support.servers import eventually


def test_the_api_and_the_worker_follow_a_failover_behind_one_address(site):
    primary = site.start_redis(durable=True)
    with closing(Proxy(primary)) as proxy:
        api, worker = site.api(redis_url=proxy.url), site.worker(redis_url=proxy.url)
        replica, quick = start_replica(site, primary), {"options": {"max_deals": 1}}
        api.client.create(seats=[bot(), bot()], **quick).play_out()
        match = api.client.create(
            seats=[PLAYER, bot()], position=LAST_CARD, options={"max_deals": 2}
        )
        stream, parts = match.stream(timeout=30), api.family() + worker.family()
        next(stream)

        fail_over(primary, replica, proxy)
        eventually(lambda: match.move(0, GO_OUT, key="out").ok)
        assert next(stream)[0] == 2
        assert match.play_out()["status"] == "finished"
        assert api.family() + worker.family() == parts
        assert primary.answers(), "the old connections were never closed for them"


def deadline(view):
    return datetime.fromisoformat(view["deadline"]).timestamp()


@pytest.mark.parametrize(
    "down",
    [
        "Redis",
        "a full Redis",
        "everything",
    ],
)
def test_an_outage_uses_up_no_turn_clock(site, down):
    if down == "everything":
        server = part = site.serve()
    else:
        part, _, server = site.start_redis(durable=True), site.worker(), site.api()
    order = {"position": LAST_CARD, "options": {"max_deals": 1}, "turn_seconds": 3}
    keen, absent = server.client.create(**order), server.client.create(**order)
    was_due = deadline(absent.created["match"])

    part.client.config_set("maxmemory", 1) if down == "a full Redis" else part.kill()
    if down != "everything":
        refused(keen.move(0, GO_OUT, 1, key="out"), 503, "unavailable")
    time.sleep(was_due + 0.3 - time.time())
    part.client.config_set("maxmemory", 0) if down == "a full Redis" else part.start()
    server.ready()

    eventually(lambda: deadline(absent.view()) > was_due + 2)
    given = deadline(absent.view())
    assert ok(keen.move(0, GO_OUT, 1, key="out"))["events"][0]["type"] == "played"
    assert absent.view(after=1, wait=30)["events"][0]["type"] == "timed_out"
    assert time.time() >= given


@pytest.mark.parametrize(
    ("outages", "due"),
    [
        ([], 70),
        ([(0, 9), (71, 90)], 70),
        ([(20, 30)], 80),
        ([(0, 30)], 90),
        ([(20, 30), (75, 100)], 105),
        ([(69, 100)], 102),
    ],
)
def test_only_the_part_of_an_outage_within_the_turn_is_given_back(outages, due):
    """The turn runs from second 10 to second 70."""
    hosted = SimpleNamespace(deadline=70_000, timed_out=False, turn_seconds=60)
    hosted.outages = [(start * 1000, end * 1000) for start, end in outages]
    assert deadline_of(hosted) == due * 1000
