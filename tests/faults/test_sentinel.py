"""Matches and queues on a primary that Sentinel replaces."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
import redis

from deathdeck_service.store.clients import connect
from tests.faults.audit import audit
from tests.faults.checks import check_the_extras, start_deathdeck
from tests.faults.crowd import Crowd
from tests.faults.groups import SentinelGroup, Tls, drop_off
from tests.support.client import metric, refused, some_move
from tests.support.positions import GO_OUT, LAST_CARD
from tests.support.servers import eventually


def test_a_primary_that_is_shut_down_loses_nothing(site):
    group = SentinelGroup(site, Tls(site.folder / "tls"))
    api, client = start_deathdeck(site, group.url)
    check_the_extras(client)
    group.wait_until_watched()
    group.sentinels[0].kill()  # the first in the URL

    with Crowd([api.url], client.api_key, patience=120) as crowd:
        crowd.reach(40)
        group.primary.stop()
        group.wait_for_failover()
        crowd.play_on(40)
    assert audit(crowd).findings == []
    assert crowd.counts["503"] > 0
    assert list(group.replica.client.info("keyspace")) == ["db2"]
    check_the_extras(client)


@pytest.mark.parametrize("replicas", [1, 2])
def test_a_planned_failover_loses_nothing(site, replicas):
    """The old primary takes writes for a while, and with two replicas one still confirms them."""
    group = SentinelGroup(site, replicas=replicas)
    api, client = start_deathdeck(site, group.url)
    group.wait_until_watched()
    with Crowd([api.url], client.api_key, patience=120, pause=0) as crowd:
        crowd.reach(40)
        group.start_failover()
        group.wait_for_failover()
        crowd.play_on(40)
    assert audit(crowd).findings == []
    assert crowd.counts["503"] > 0


def test_writes_wait_for_a_replica_for_as_long_as_sentinel_could_promote_it(site):
    group = SentinelGroup(site)
    api = site.local(redis_url=group.url).client
    match = api.create(position=LAST_CARD)
    group.wait_until_watched()
    for sentinel in group.sentinels:
        sentinel.client.sentinel_set("games", "down-after-milliseconds", 700)
    drop_off(group.primary, group.replica)
    dropped_at = time.monotonic()
    refused(match.move(0, GO_OUT, key="out"), 503, "unavailable")
    eventually(lambda: match.move(0, GO_OUT, key="out").ok)
    assert time.monotonic() - dropped_at > 7
    assert metric(api, "redis_replica_lost") == 1


def test_a_replica_that_had_dropped_off_is_promoted_and_no_answered_move_is_lost(site):
    group = SentinelGroup(site)
    _, client = start_deathdeck(site, group.url)
    group.wait_until_watched()
    match = client.create()
    match.step()
    stream, kept = match.stream(timeout=90), match.on_turn()
    assert next(stream)[0] == 2

    drop_off(group.primary, group.replica)
    seat, move = kept["you"]["seat"], some_move(kept)
    refused(match.move(seat, move, key="once"), 503, "unavailable")
    group.primary.freeze()
    group.wait_for_failover()
    eventually(lambda: match.get().ok)
    assert match.view(seat) == kept
    assert eventually(lambda: match.move(seat, move, key="once")).json()["version"] == 3
    assert next(stream)[0] == 3
    check_the_extras(client)


def test_a_client_leaves_a_replaced_primary_that_still_answers(site):
    group = SentinelGroup(site)
    client = connect(group.url)
    assert client.info("server")["tcp_port"] == group.primary.port
    # Or Sentinel would in the end demote it, and close its connections.
    group.primary.client.execute_command("ACL SETUSER", "default", "-slaveof", "-replicaof")
    group.wait_until_watched()

    def moved_over():
        with suppress(redis.RedisError):
            return client.info("server")["tcp_port"] == group.replica.port

    group.start_failover()
    eventually(moved_over)
    assert group.primary.client.role()[0] == b"master"


def test_a_burst_waits_for_connections(site):
    client = connect(f"{SentinelGroup(site).url}?max_connections=2&socket_timeout=30")
    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(lambda _: client.blpop(["none"], 0.05), range(6))) == [None] * 6
