"""The sweeper, faced with damaged matches and with a backlog."""

import pytest

from deathdeck_service.clock import now_ms
from deathdeck_service.jobs.sweeper import sweep
from deathdeck_service.matches.writer import Writer
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store, keyspace
from deathdeck_service.store.jobs import BACKGROUND
from tests.support.client import bot
from tests.support.matches import maker


@pytest.fixture
def store(site):
    return Store(Settings(redis_url=site.start_redis().url))


def overdue_matches(store, count):
    """In the order in which they will be claimed."""
    writer = Writer(store, Settings(), [])
    make = maker("death-joker", [bot()] * 2)
    ids = [writer.create(make, None, "en").view["id"] for _ in range(count)]
    for match_id in ids:
        store.connection.client.zadd(keyspace.due(match_id[0]), {match_id: 1})
    return sorted(ids)


def test_lost_jobs_are_made_again_whatever_else_is_due(store):
    damaged, newer, expired, sound = overdue_matches(store, 4)
    redis = store.connection.client
    redis.hset(keyspace.match(damaged), "state", "{")
    redis.hset(keyspace.match(newer), "state", '{"format": 1000}')
    redis.delete(keyspace.match(expired), f"rq:queue:{BACKGROUND}", keyspace.backlog(BACKGROUND))
    sweep(store, keyspace.BUCKETS)
    assert redis.lrange(f"rq:queue:{BACKGROUND}", 0, -1) == [f"turn-{sound}-1".encode()]
    assert redis.zscore(keyspace.due(expired[0]), expired) is None
    assert redis.zscore(keyspace.due(newer[0]), newer) is not None


def test_a_backlog_is_not_doubled_and_is_looked_at_less_often(store):
    ids, started = overdue_matches(store, 200), now_ms()
    sweep(store, keyspace.BUCKETS)
    assert store.jobs.depths()[BACKGROUND] == 200
    assert store.connection.client.zscore(keyspace.due(ids[0][0]), ids[0]) >= started + 3000
