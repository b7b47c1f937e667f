"""A rolling restart, and a backup and its restoring, as docs/operations.md describes them."""

import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

from tests.faults.audit import audit
from tests.faults.crowd import PLAYERS_ONLY, Crowd
from tests.support.client import PLAYER, bot, ok, refused
from tests.support.servers import ROOT, RedisServer, clean_env, eventually
from tests.support.tools import need


def test_a_rolling_restart_drops_no_move(site):
    apis, workers = [site.api(wait=False) for _ in range(2)], [site.worker(), site.worker()]
    key = site.make_key("crowd")
    with Crowd([api.ready().url for api in apis], key) as crowd:
        for api, worker in zip(apis, workers, strict=True):
            crowd.play_on(20)
            assert (api.stop(), worker.stop()) == (0, 0)
            worker.start()
            api.start().ready()
        crowd.play_on(20)
    assert audit(crowd).findings == []
    assert crowd.counts["no answer"] > 0
    assert crowd.counts["503"] == 0


def test_a_stopping_server_first_answers_the_move_in_hand(site):
    redis = site.start_redis()
    api = site.api(redis_url=f"{redis.url}?socket_timeout=30")
    match = api.client.create()
    stream = match.stream()
    next(stream)
    redis.client.client_pause(30_000, all=False)
    with ThreadPoolExecutor() as threads:
        moving = threads.submit(match.step)
        eventually(lambda: redis.client.info("clients")["blocked_clients"])
        api.popen.terminate()
        assert list(stream) == []
        redis.client.client_unpause()
        assert moving.result()["version"] == 2
    assert api.popen.wait(30) == 0


def follow_the_manual(title, folder, **variables):
    """Runs the commands that the page gives under that comment."""
    manual = (ROOT / "docs/operations.md").read_text()
    commands = re.search(rf"```sh\n# {title}.*?\n(.*?)```", manual, re.DOTALL)[1]
    subprocess.run(["sh", "-ec", commands], cwd=folder, env=clean_env(**variables), check=True)


def test_a_backup_taken_during_play_restores_every_match_whole(site):
    need("redis-cli")
    redis = site.start_redis("--repl-diskless-sync-delay", "0", durable=True)
    api, key = site.api(), site.make_key("crowd")
    client = api.client.with_key(site.make_key("other"))
    # With no worker yet, this match is saved while it waits for a bot.
    with_bots = client.create("life-after-death", [bot()] * 4, options={"max_deals": 1})
    match = client.create(seats=[PLAYER] * 2, options={"max_deals": 1})
    view = match.on_turn()
    move = (view["you"]["seat"], view["you"]["legal_moves"][0])
    answer = ok(match.move(*move, key="before"))
    with Crowd([api.url], key, plans=[[PLAYERS_ONLY]] * 3) as crowd:
        crowd.reach(60)
        saved = {journal.id: list(journal.acknowledged) for journal in crowd.journals}
        follow_the_manual("Back up", site.folder, REDIS_URL=redis.url)
    later = client.create()
    match.step()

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
