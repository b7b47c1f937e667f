"""A rolling restart, and a backup and its restoring, as docs/operations.md describes them."""

import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest

from tests.faults.audit import audit
from tests.faults.crowd import PLAYERS_ONLY, SHORT_TABLES, Crowd
from tests.faults.groups import PASSWORD, Tls, start_server, url_of
from tests.support.client import PLAYER, bot, ok, refused
from tests.support.servers import ROOT, RedisServer, clean_env, eventually
from tests.support.tools import need

MANUAL = (ROOT / "docs/operations.md").read_text()
AT_ONCE = ("--repl-diskless-sync-delay", "0")


def test_a_rolling_restart_drops_no_move_and_a_stopping_server_answers_the_move_in_hand(site):
    url = f"{site.start_redis().url}?socket_timeout=30"
    first, second = (site.api(wait=False, redis_url=url) for _ in range(2))
    old_worker, key = site.worker(), site.make_key("crowd")
    urls = [first.ready().url, second.ready().url]
    with Crowd(urls, key, plans=[SHORT_TABLES] * 2, pause=0.2) as crowd:
        crowd.play_on(10)
        new_worker = site.worker()
        assert (old_worker.stop(), first.stop()) == (0, 0)
        first.start().ready()
        crowd.play_on(5)
        assert second.stop() == 0
        crowd.play_on(10)
    assert audit(crowd).findings == []
    assert crowd.counts["no answer"] > 0
    assert crowd.counts["503"] == 0
    assert new_worker.stop() == 0
    check_the_move_in_hand_is_answered(first, key, site.redis)


def check_the_move_in_hand_is_answered(api, key, redis):
    def held_calls():
        return redis.client.info("clients")["blocked_clients"]

    match = api.client.with_key(key).create()
    stream = match.stream()
    next(stream)
    eventually(lambda: not held_calls())
    redis.client.client_pause(30_000, all=False)
    with ThreadPoolExecutor() as threads:
        moving = threads.submit(match.step)
        eventually(held_calls)
        api.popen.terminate()
        assert list(stream) == []
        redis.client.client_unpause()
        assert moving.result()["version"] == 2
    assert api.popen.wait(30) == 0


def follow_the_manual(title, folder, **variables):
    """Runs the commands that the page gives under that comment."""
    need("redis-cli")
    commands = re.search(rf"```sh\n# {title}.*?\n(.*?)```", MANUAL, re.DOTALL)[1]
    subprocess.run(["sh", "-ec", commands], cwd=folder, env=clean_env(**variables), check=True)


def grant_the_documented_rights(server, user):
    rights = re.search("these rights are enough: `(.*?)`", MANUAL)[1].split()
    server.client.execute_command("ACL SETUSER", user, "reset", "on", f">{PASSWORD}", *rights)


@pytest.mark.parametrize("user", ["", "deathdeck"])
@pytest.mark.parametrize("scheme", ["redis", "rediss"])
def test_the_backup_command_takes_each_form_of_url(site, scheme, user):
    tls = Tls(site.folder / "tls") if scheme == "rediss" else None
    server = start_server(site, *AT_ONCE, tls=tls)
    server.client.set("dd:card", "the Angel")
    grant_the_documented_rights(server, user or "default")
    if tls:
        flags = re.search("`TLS_FLAGS` to .*?`(.*?)`", MANUAL)[1]
        files = {"ca.pem": tls.authority, "client.pem": tls.certificate, "client.key": tls.key}
        for name, file in files.items():
            (site.folder / name).symlink_to(file)
        url = url_of("", [server], tls).replace("://", f"://{user}")
    else:
        flags, url = "", f"redis://{user}:{quote(PASSWORD, safe='')}@127.0.0.1:{server.port}/0"
    follow_the_manual("Back up", site.folder, DEATHDECK_REDIS_URL=url, TLS_FLAGS=flags)
    assert b"the Angel" in (site.folder / "backup.rdb").read_bytes()


def test_a_backup_taken_during_play_restores_every_match_whole(site):
    redis = site.start_redis(*AT_ONCE, durable=True)
    grant_the_documented_rights(redis, "deathdeck")
    url = redis.url.replace("://", f"://deathdeck:{quote(PASSWORD, safe='')}@")
    api, key = site.api(redis_url=url), site.make_key("crowd")
    client = api.client.with_key(site.make_key("other"))
    # With no worker yet, this match is saved while it waits for a bot.
    with_bots = client.create("life-after-death", [bot()] * 4, options={"max_deals": 1})
    match = client.create(seats=[PLAYER] * 2, options={"max_deals": 1})
    view = match.on_turn()
    move = (view["you"]["seat"], view["you"]["legal_moves"][0])
    answer = ok(match.move(*move, key="before"))
    with Crowd([api.url], key, plans=[[PLAYERS_ONLY]] * 2) as crowd:
        crowd.reach(30)
        saved = {journal.id: list(journal.acknowledged) for journal in crowd.journals}
        follow_the_manual("Back up", site.folder, DEATHDECK_REDIS_URL=url)
    later = client.create()
    match.step()
    assert redis.client.acl_log() == []

    for process in site.processes:
        process.kill()
    restored = RedisServer(site.folder / "restored", durable=True)
    follow_the_manual("Restore", site.folder, REDIS_DIR=str(restored.folder))
    site.redis = site.run(restored)
    site.worker()
    client = site.local().client.with_key(client.api_key)

    refused(later.through(client).get(), 404, "not_found")
    match = match.through(client)
    assert refused(match.move(*move, 3), 409, "stale_version")["version"] == 2
    assert ok(match.move(*move, key="before")) == answer
    assert with_bots.through(client).play_out()["status"] == "finished"
    for journal in (journal for journal in crowd.journals if saved.get(journal.id)):
        events = ok(client.get(f"{journal.path}?after=0", token=journal.watch_token))
        versions = {event["version"] for event in events["events"]}
        assert events["version"] >= saved[journal.id][-1][0]
        assert versions == set(range(1, events["events_through"] + 1))

    # What is played after the restoring survives the next restart too.
    version = match.step()["version"]
    restored.kill()
    restored.start()
    assert eventually(lambda: match.get().json().get("version")) == version
