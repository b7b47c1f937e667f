"""The order in which workers take jobs, and what one app may have of them."""

import pytest
from rq import Queue
from rq.serializers import JSONSerializer

from deathdeck_service.jobs.sweeper import sweep
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store, keyspace
from deathdeck_service.store.jobs import (
    ADVICE,
    BACKGROUND,
    BOT_QUEUES,
    CLOCKS,
    MAX_SKIPS,
    PLAY_TURN,
    TURNS,
)
from tests.support.client import OPEN, PLAYER, at_once, bot, metric, ok, refused
from tests.support.positions import LAST_CARD
from tests.support.servers import eventually

ONE_MOVE = {"position": LAST_CARD, "options": {"max_deals": 1}}


@pytest.fixture
def store(site):
    return Store(Settings(redis_url=site.start_redis().url))


def put(store, queue, app, count=1):
    for number in range(count):
        store.jobs.put(queue, PLAY_TURN, f"{queue}_{app}_{number}", {}, app, 60)


def take(store, count):
    """As a worker does. Gives the queue that each job was put on, and its app."""
    rq = {"connection": store.connection.client, "serializer": JSONSerializer}
    taken = []
    for _ in range(count):
        job, _ = Queue.dequeue_any([Queue(name, **rq) for name in BOT_QUEUES], None, **rq)
        store.jobs.begin_job()
        taken.append(tuple(job.id.split("_")[:2]))
    return taken


def test_the_order_is_clocks_then_turns_then_advice_then_matches_of_bots(store):
    for queue in (BACKGROUND, ADVICE, TURNS, CLOCKS):
        put(store, queue, "app", 2)
    order = [CLOCKS, CLOCKS, TURNS, TURNS, ADVICE, ADVICE, BACKGROUND, BACKGROUND]
    assert [queue for queue, _ in take(store, 8)] == order


@pytest.mark.parametrize("queue", BOT_QUEUES)
def test_apps_take_turns_however_long_one_has_been_waiting(store, queue):
    put(store, queue, "greedy", 50)
    take(store, 10)
    put(store, queue, "modest", 3)
    put(store, queue, None, 3)
    apps = [app for _, app in take(store, 10)]
    assert (apps.count("modest"), apps.count("None")) == (3, 3)


def test_the_last_queue_makes_progress_behind_all_the_others(store):
    for queue in BOT_QUEUES:
        put(store, queue, "app", 50)
    taken = [queue for queue, _ in take(store, 4 * MAX_SKIPS)]
    assert taken.count(BOT_QUEUES[-1]) >= 2
    assert taken.count(CLOCKS) >= 4 * (MAX_SKIPS - len(BOT_QUEUES) + 1)


def test_a_worker_serves_a_clock_and_a_modest_app_ahead_of_a_flood(site):
    server = site.local()
    greedy, modest = (server.client.with_key(site.make_key(app)) for app in ("greedy", "modest"))
    late = greedy.create(turn_seconds=1, **ONE_MOVE)
    flood = [greedy.create(seats=[bot(), bot()], **ONE_MOVE) for _ in range(20)]
    many = [greedy.create(seats=[bot(), PLAYER], **ONE_MOVE) for _ in range(20)]
    one = modest.create(seats=[bot(), PLAYER], **ONE_MOVE)
    eventually(lambda: sweep(server.store, keyspace.BUCKETS) or server.store.jobs.depths()[CLOCKS])

    ids, news = [m.id for m in (late, one, *many, *flood)], site.redis.client.pubsub()
    news.ssubscribe(*map(keyspace.channel, ids))
    site.worker()
    moved = (m["channel"].decode() for m in news.listen() if m["type"] == "smessage")
    order = [next(moved).rpartition(":")[2] for _ in ids]
    assert sorted(order) == sorted(ids)
    assert order[0] == late.id
    assert one.id in order[:4]
    assert len({match.id for match in flood} & set(order[:22])) in (1, 2)


@pytest.mark.parametrize("keyed", [True, False])
def test_advice_beyond_an_app_s_share_is_refused_and_holds_back_no_turn(site, keyed):
    anyone = site.local(max_waiting_jobs=2, allow_keyless=True).client
    other = anyone.with_key(site.make_key("other"))
    greedy = anyone.with_key(site.make_key("greedy")) if keyed else anyone
    matches = [app.create(**ONE_MOVE) for app in (greedy, greedy, greedy, other)]
    answers = at_once(lambda match: match.post(0, "/hint"), zip(matches))
    assert sorted(answer.status_code for answer in answers[:3]) == [200, 200, 429]
    ok(answers[3])
    advice = greedy.post("/v1/games/death-joker/bot-move", {"position": LAST_CARD})
    refused(advice, 429, "rate_limited")
    for _ in range(5):
        greedy.create(seats=[bot(), PLAYER], **ONE_MOVE)
    assert metric(anyone, "queue_depth", queue="turns") == 5


@pytest.mark.parametrize("keyed", [True, False])
def test_a_race_does_not_overshoot_the_cap_on_matches(site, keyed):
    key = site.make_key("shop") if keyed else None
    doors = [site.local(max_live_matches=5).client.with_key(key) for _ in range(2)]
    order = {"game": "death-joker", "seats": [PLAYER, OPEN]}
    for _ in range(3):
        answers = at_once(lambda door: door.post("/v1/matches", order), zip(doors * 8))
        assert sorted(answer.status_code for answer in answers) == [201] * 5 + [429] * 11
        for made in (answer.json() for answer in answers if answer.ok):
            doors[0].send("DELETE", f"/v1/matches/{made['match']['id']}", token=made["host_token"])
