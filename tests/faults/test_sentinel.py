"""Matches and queues on a primary that Sentinel replaces."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
import redis

from deathdeck_service.store.connection import connect
from tests.faults.audit import audit
from tests.faults.checks import check_the_extras, start_deathdeck
from tests.faults.crowd import Crowd
from tests.faults.groups import SentinelGroup, Tls, in_step
from tests.support.client import ok, refused, some_move
from tests.support.servers import eventually


@pytest.mark.slow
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


@pytest.mark.slow
def test_what_a_failover_loses_and_what_a_client_then_sees(site):
    group = SentinelGroup(site)
    _, client = start_deathdeck(site, group.url)
    group.wait_until_watched()
    match = client.create()
    stream = match.stream(timeout=90)
    kept = match.on_turn()
    in_step(group.primary, group.replica)

    # The replica falls behind, and then the primary's machine goes silent.
    group.replica.client.config_set("masterauth", "wrong")
    group.primary.client.client_kill_filter(_type="replica")
    seat, move = kept["you"]["seat"], some_move(kept)
    first_answer = ok(match.move(seat, move, 1, key="lost"))
    match.step()
    lost_match = client.create()
    stream.through(3)
    group.primary.freeze()
    refused(match.get(), 503, "unavailable")
    group.wait_for_failover()
    eventually(lambda: match.get().ok)

    assert match.view(seat) == kept
    refused(lost_match.get(), 404, "not_found")
    assert refused(match.move(seat, move, 3), 409, "stale_version")["version"] == 1
    assert match.view(after=3)["version"] == 1
    version, message = next(stream)
    assert (version, message["events"], message["view"]["version"]) == (1, [], 1)

    # The receipt went with the move, so the same request is carried out anew.
    again = match.move(seat, move, 1, key="lost")
    assert (ok(again), again.headers.get("Idempotent-Replayed")) == (first_answer, None)
    assert next(stream)[0] == 2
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

    def failover_begins():
        with suppress(redis.ResponseError):  # until Sentinel has heard from the replica
            return group.sentinels[0].client.execute_command("SENTINEL FAILOVER", "games")

    eventually(failover_begins)
    eventually(moved_over)
    assert group.primary.client.role()[0] == b"master"


def test_a_burst_waits_for_connections(site):
    client = connect(f"{SentinelGroup(site).url}?max_connections=2&socket_timeout=30")
    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(lambda _: client.blpop(["none"], 0.05), range(6))) == [None] * 6
