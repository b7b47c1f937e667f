"""Made the dump beside it, with work waiting in each queue. It runs only in a checkout of a6de6ed.

PYTHONPATH=engine:service:. python PATH/TO/make.py
"""

import json
import shutil
import tempfile
from pathlib import Path

from deathdeck_service.jobs.sweeper import sweep
from deathdeck_service.store.keyspace import BUCKETS
from tests.support.client import OPEN, PLAYER, bot, metric, ok
from tests.support.players import new_player, paired
from tests.support.positions import GO_OUT, LAST_CARD
from tests.support.servers import Site, eventually

HOST = "127.0.0.77:19555"
SHORT = {"position": LAST_CARD, "options": {"max_deals": 1}}


def main(site):
    server, key = site.local(webhook_hosts=HOST), site.make_key("kept")
    app, hooked = server.client.with_key(key), {"webhook_url": f"http://{HOST}/", **SHORT}
    worker, retried = site.worker(webhook_hosts=HOST), app.create(**hooked)
    eventually(lambda: metric(app, "webhooks_total", outcome="retried"))
    worker.kill()

    matches = {"retried": retried, "in the outbox": app.create(**hooked)}
    matches["bot"] = app.create(seats=[bot(), PLAYER], **SHORT)
    matches["clock"] = app.create(turn_seconds=1, **SHORT)
    matches["hint"], matches["review"] = app.create(**SHORT), app.create(**SHORT)
    ok(matches["review"].move(0, GO_OUT))
    ok(matches["hint"].post(0, "/hint"))
    ok(matches["review"].post(0, "/deals/1/review"))
    sweep(server.store, BUCKETS)
    for name in ("guest", "guest's rematch"):
        matches[name] = app.create(seats=[PLAYER, OPEN])
        matches[name].join()
    ok(matches[name].post("host", "/abandon"))
    matches[name].created["match"]["id"] = ok(matches[name].post("host", "/rematch"), 201)["id"]

    names = ("winner", "loser", "Zenobia", "her rival", "paired", "also paired", "waiting")
    players = {name: new_player(app, name) for name in names}
    paired(players["Zenobia"], players["her rival"])
    server.services.writer._tell = lambda fact: None
    ok(players["loser"].post(f"{paired(players['winner'], players['loser'])}/resign"))
    server.services.eraser.remove_traces = lambda *player: None
    assert players["Zenobia"].send("DELETE", "/v1/me").ok
    server.services.quick_play._make_match = lambda *pairing: True
    seeks = {name: players[name].seek()["id"] for name in names[4:]}

    kept = {
        "api_key": key,
        "matches": {name: match.created for name, match in matches.items()},
        "players": {
            n: {"player": {"id": p.id}, "player_token": p.token} for n, p in players.items()
        },
        "seeks": seeks,
    }
    Path(__file__).with_name("expected.json").write_text(json.dumps(kept) + "\n")
    for name in site.redis.client.scan_iter():
        site.redis.client.persist(name)
    site.redis.client.save()
    shutil.copy(site.redis.folder / "dump.rdb", Path(__file__).parent)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, Site(Path(scratch)) as site:
        main(site)
