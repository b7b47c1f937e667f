"""`DELETE /v1/me`."""

import time
import uuid
from contextlib import suppress

from deathdeck import verify_record
from tests.support.client import OPEN, PLAYER, ok, refused
from tests.support.players import RemotePlayer, everything_in, new_player, paired
from tests.support.positions import GO_OUT, LAST_CARD
from tests.support.receiver import webhook_receiver
from tests.support.servers import eventually

NAME, NICKNAME, REFERENCE = "Zenobia", "Zenobite", "zenobiography"
SHORT = {"position": LAST_CARD, "options": {"max_deals": 1}}


def test_nothing_that_is_kept_or_sent_later_has_the_name_or_the_reference(site):
    with webhook_receiver() as receiver:
        app = site.local(webhook_hosts=receiver.host).client.with_key(site.make_key("app"))
        site.keys("webhook", "app", receiver.url, "--events", "invited,seat_left,match_ended")
        sent = []

        def post(caller, path, body=None):
            sent.append((caller, path, body, str(uuid.uuid4())))
            answer = caller.post(path, body, key=sent[-1][3])
            assert answer.ok, answer.text
            return answer.content and answer.json()

        def create(caller, *seats, **fields):
            made = post(caller, "/v1/matches", {"game": "death-joker", "seats": seats, **fields})
            return f"/v1/matches/{made['match']['id']}", {"join_code": made["join_code"]}

        first = {"name": NAME, "reference": REFERENCE}
        post(app, "/v1/players", first)
        zenobia = RemotePlayer(app.with_key(None), ok(app.post("/v1/players", first)))
        boris, cleo = new_player(app, "Boris"), new_player(app, "Cleo")

        finished, _ = create(boris, boris.seat, zenobia.invited, **SHORT)
        post(zenobia, f"{finished}/accept")
        post(boris, f"{finished}/moves", {"move": GO_OUT})
        rematch = f"/v1/matches/{post(boris, f'{finished}/rematch')['id']}"
        post(zenobia, f"{rematch}/accept")
        post(zenobia, f"{create(boris, boris.seat, zenobia.invited)[0]}/decline")
        invited, _ = create(boris, boris.seat, zenobia.invited)
        left, code = create(app, OPEN, OPEN, OPEN)
        post(zenobia, "/v1/joins", code | {"name": NICKNAME})
        post(app, "/v1/joins", code | {"name": "Guest"})
        post(zenobia, f"{left}/leave")
        hosted, _ = create(zenobia, zenobia.seat, boris.invited)
        ok(boris.post(f"{paired(zenobia, boris)}/resign"))
        rated = paired(zenobia, boris, cleo)
        zenobia.seek("triple-death")
        assert NAME in everything_in(site.redis.client)

        assert zenobia.send("DELETE", "/v1/me").status_code == 204
        assert "zenobi" not in everything_in(site.redis.client).lower()
        refused(zenobia.get("/v1/me"), 401, "unauthorized")
        refused(app.get(f"/v1/players/{zenobia.id}"), 404, "not_found")
        repeats = [caller.post(path, body, key=key) for caller, path, body, key in sent]
        assert {answer.status_code for answer in repeats} == {200, 201, 401, 404}
        assert "zenobi" not in str([answer.text for answer in repeats] + boris.matches()).lower()
        assert verify_record(ok(boris.get(f"{finished}/record"))).winners == [0]
        assert verify_record(ok(boris.get(f"{rematch}/record"))).resigned == [1]
        assert ok(boris.get(invited))["seats"][1]["player_id"] is None
        assert ok(boris.get(hosted))["status"] == "abandoned"
        again = ok(boris.post(f"{rematch}/rematch"), 201)
        assert [seat["kind"] for seat in again["seats"]] == ["player", "bot"]
        ok(cleo.post(f"{rated}/resign"))
        assert (boris.rating()["matches"], boris.rating()["wins"]) == (2, 1)
        board = ok(app.get("/v1/leaderboards/death-joker"))["entries"]
        assert sorted(entry["rank"] for entry in board) == [1, 2]
        assert not site.redis.client.keys(f"*{zenobia.id}*") + site.redis.client.keys("*:pool:*")
        ok(app.post("/v1/players", {"name": "New", "reference": REFERENCE}), 201)

        site.worker(webhook_hosts=receiver.host)
        eventually(lambda: [body["type"] for body in receiver.bodies()].count("invited") == 5)
    assert "Boris" in str(receiver.bodies())
    assert "zenobi" not in str(receiver.bodies()).lower()


def test_a_worker_finishes_an_erasure_and_finds_a_seat_that_was_taken_during_it(site):
    server = site.local()
    app, store = server.client.with_key(site.make_key("app")), server.store
    zenobia = new_player(app, NAME)
    early, profile = (
        app.create(seats=[zenobia.seat, PLAYER]),
        store.players.load(zenobia.id).profile,
    )
    store.players.remove(profile)  # and then its server died
    store.players.erase_again(zenobia.id, "app")
    site.worker()
    eventually(lambda: not site.redis.client.keys("*:departures"))
    assert NAME not in everything_in(site.redis.client)

    store.players.profiles = lambda ids: {zenobia.id: profile}  # as it was read a moment before
    late = app.create(seats=[zenobia.seat, PLAYER])
    eventually(lambda: NAME not in everything_in(site.redis.client))
    assert early.view()["winners"] == late.view()["winners"] == [1]


def on_disk(server_folder, name):
    """Whether the file of commands has it. A rewrite keeps only what Redis then holds."""
    with suppress(FileNotFoundError):
        return any(name.encode() in file.read_bytes() for file in server_folder.rglob("*.aof"))
    return True


def test_an_erased_name_leaves_the_disk_and_a_flood_of_erasures_is_one_rewrite(site):
    redis, api = site.start_redis(), site.local().client
    site.worker()
    erased, kept = new_player(api, "Zenobia"), new_player(api)
    paired(erased, kept)
    assert on_disk(redis.folder, "Zenobia")
    assert erased.send("DELETE", "/v1/me").ok

    def gone():
        redis.client.delete(*redis.client.keys("*:rewritten"), "none")  # as the pause would end
        return not on_disk(redis.folder, "Zenobia") and not redis.client.keys("*:erased")

    eventually(gone)
    with redis.counting() as calls:
        for _ in range(20):
            assert new_player(api).send("DELETE", "/v1/me").ok
            time.sleep(0.15)
    assert calls["bgrewriteaof"] <= 1


def test_under_serve_it_has_left_the_disk_by_the_next_start(site):
    server = site.serve()
    first, second = (new_player(server.client, name) for name in ("Ana", "Zenobia"))
    assert first.send("DELETE", "/v1/me").ok
    eventually(lambda: not on_disk(site.folder / "data", "Ana"))
    assert server.client.create(seats=[PLAYER, PLAYER | {"name": "Zenobia"}]).send("DELETE", "host")
    assert second.send("DELETE", "/v1/me").ok
    assert on_disk(site.folder / "data", "Zenobia")
    server.kill()
    server.start().ready()
    eventually(lambda: not on_disk(site.folder / "data", "Zenobia"), 5)
