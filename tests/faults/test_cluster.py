"""Matches on a real Redis Cluster, with the queues on a Redis of their own."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from deathdeck_service.store import keyspace
from deathdeck_service.store.link import Link
from deathdeck_service.store.schedule import Schedule
from deathdeck_service.store.values import WEBHOOK
from tests.faults.audit import audit
from tests.faults.checks import check_the_extras, start_deathdeck
from tests.faults.crowd import Crowd
from tests.faults.groups import Cluster, Tls, in_step
from tests.support.servers import Site, eventually


def test_play_goes_on_while_slots_move_and_a_primary_fails(site):
    cluster = Cluster(site, Tls(site.folder / "tls"))
    api, client = start_deathdeck(site, cluster.url, site.start_redis().url)
    check_the_extras(client)

    with Crowd([api.url], client.api_key) as crowd:
        crowd.reach(20)
        for _ in range(12):
            slot = cluster.slot_of(keyspace.match(crowd.journals[-1].id))
            with cluster.moving(slot) as move_keys:
                time.sleep(0.05)
                move_keys(1)  # a match is now apart from its log, or from its `due` set
                time.sleep(0.15)
            crowd.play_on(5)
    assert audit(crowd).findings == []
    assert all(node.client.dbsize() for node in cluster.nodes)
    errors = {name for node in cluster.nodes for name in node.client.info("errorstats")}
    assert {"errorstat_MOVED", "errorstat_ASK", "errorstat_TRYAGAIN"} <= errors

    # The primary that fails is the one that carries the API's subscription.
    primary = next(node for node in cluster.nodes if node.client.pubsub_channels("dd:*"))
    replica = cluster.add_replica(primary)
    match = client.create()
    while cluster.owner_of(cluster.slot_of(keyspace.match(match.id))) is not primary:
        match.send("DELETE", "host")
        match = client.create()
    stream = match.stream(timeout=60)
    next(stream)
    in_step(primary, replica)
    primary.kill()
    eventually(lambda: match.get().ok and client.get("/v1/matches").ok, 90, "a failover")
    assert match.step()["version"] == next(stream)[0] == 2
    assert match.send("DELETE", "host").status_code == 204
    check_the_extras(client)
    assert audit(crowd).findings == []


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("cluster")) as site:
        yield Cluster(site)


def test_a_burst_waits_for_connections(cluster):
    client = Link(f"{cluster.url}?max_connections=2&socket_timeout=30").client
    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(lambda _: client.blpop(["none"], 0.05), range(6))) == [None] * 6


def test_a_webhook_put_off_while_its_slot_moves_is_kept(cluster):
    link, outbox, stored = Link(cluster.url), keyspace.outbox("a"), WEBHOOK.encode({"attempt": 0})
    link.client.zadd(outbox, {stored: 1})
    with cluster.moving(cluster.slot_of(outbox)):
        Schedule(link).retry_webhook("a", stored, {"attempt": 0}, 2)
        Schedule(link).retry_webhook("a", stored, {"attempt": 1}, 3)
    assert Schedule(link).claim_webhooks(1000) == [("a", WEBHOOK.encode({"attempt": 1}))]
