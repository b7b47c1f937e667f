"""Blocks, reports, bans, and the app's view of its players."""

from collections import Counter

import pytest

from deathdeck_service.moderation.reports import MAX_A_DAY
from deathdeck_service.players.invitations import MAX_RECEIVED
from tests.support.client import OPEN, at_once, ok, refused
from tests.support.contract import check_shape
from tests.support.players import bytes_in, everything_in, new_player, paired
from tests.support.receiver import webhook_receiver
from tests.support.servers import eventually


@pytest.fixture
def players(app):
    return [new_player(app, name) for name in ("Ana", "Boris", "Vera")]


def block(player, other, method="PUT"):
    assert player.send(method, f"/v1/me/blocks/{other.id}").status_code == 204


def change(app, player, **changes):
    return app.send("PATCH", f"/v1/players/{player.id}", changes)


def report(player, other, **fields):
    return player.post("/v1/reports", {"player_id": other.id, "reason": "abuse", **fields})


# Blocks


def test_blocking_lists_and_unblocks(new_app):
    (app, _), (stranger, _) = new_app(), new_app()
    ana, boris, vera = (new_player(app) for _ in range(3))
    for other in (boris, vera, boris):
        block(ana, other)
    assert {p["id"] for p in ok(ana.get("/v1/me/blocks"))["players"]} == {boris.id, vera.id}
    assert ana.id not in str(ok(boris.get("/v1/me/export")))
    block(ana, vera, "DELETE")
    assert ok(ana.get("/v1/me/export"))["blocks"] == [boris.id]
    refused(ana.send("PUT", f"/v1/me/blocks/{ana.id}"), 422, "invalid_request")
    refused(ana.send("PUT", f"/v1/me/blocks/{new_player(stranger).id}"), 404, "not_found")


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_blocked_players_are_not_paired_in_either_direction(players, order):
    block(*players[:2])
    seeks = [players[number].seek() for number in order]
    assert [seek["status"] for seek in seeks] == ["waiting"] * 2
    players[2].found(players[2].seek())
    assert sum(len(ok(player.get("/v1/seeks"))["seeks"]) for player in players) == 1


def test_a_third_player_does_not_bring_them_to_one_table(app, players):
    ana, boris, vera = players
    block(ana, boris)
    assert [player.seek(seats=3)["status"] for player in players] == ["waiting"] * 3
    fourth = new_player(app)
    seated = {
        seat["player_id"] for seat in ok(fourth.get(fourth.found(fourth.seek(seats=3))))["seats"]
    }
    assert vera.id in seated
    assert not {ana.id, boris.id} <= seated


def test_invitations_and_offers_do_not_arrive_and_their_sender_sees_nothing_odd(players):
    ana, boris, vera = players
    ok(boris.post(f"{(old := paired(ana, boris))}/resign"))
    ana.rated()
    eventually(lambda: "rating_changed" in ana.events())
    block(ana, boris)
    events, ids = ana.events(), [match["id"] for match in ana.matches()]
    invitation = boris.create(boris.seat, ana.invited, vera.invited)
    seats = ok(boris.get(invitation))["seats"]
    assert seats[1] | {"seat": 2, "name": "Vera", "player_id": vera.id} == seats[2]
    offer = ok(boris.post(f"{old}/rematch"), 201)
    seen = ok(ana.get(old, after=0))
    assert offer["id"] not in str(seen)
    assert ok(boris.get(old))["rematch_id"] == offer["id"]
    assert [match["id"] for match in ana.matches()] == ids
    ok(boris.post(f"{invitation}/start"))
    ok(boris.post(f"/v1/matches/{offer['id']}/abandon"))
    assert (ana.events(), [match["id"] for match in ana.matches()]) == (events, ids)
    assert boris.events().count("invitation_ended") == 2


# Reports


def test_a_report_reaches_the_list_and_the_webhook_with_the_name_as_it_was(site):
    with webhook_receiver() as receiver:
        app = site.local(webhook_hosts=receiver.host).client.with_key(site.make_key("app"))
        site.keys("webhook", "app", receiver.url)
        ana, boris = new_player(app), new_player(app, "Rude")
        body = {"player_id": boris.id, "reason": "name", "note": "Look"}
        made, again = (ok(ana.post("/v1/reports", body, key="one"), 201) for _ in "ab")
        refused(
            ana.post("/v1/reports", body | {"note": "x"}, key="one"), 409, "idempotency_conflict"
        )
        ok(boris.send("PATCH", "/v1/me", {"name": "Polite"}))
        site.worker(webhook_hosts=receiver.host)
        (told,) = eventually(receiver.bodies)
    (listed,) = ok(app.get("/v1/reports"))["reports"]
    check_shape("ReportWebhook", told)
    assert (told["type"], told["data"], made) == ("player_reported", listed, again)
    assert listed | body | made | {"name": "Rude", "reporter_id": ana.id} == listed

    stranger = app.with_key(site.make_key("stranger"))
    assert ok(stranger.get("/v1/reports"))["reports"] == []
    refused(stranger.send("DELETE", f"/v1/reports/{made['id']}"), 404, "not_found")
    assert app.send("DELETE", f"/v1/reports/{made['id']}").status_code == 204
    assert ok(app.get("/v1/reports"))["reports"] == []


def test_a_report_in_a_match_has_the_name_of_the_seat(app, players):
    ana, boris, vera = players
    made = ok(ana.post("/v1/matches", {"game": "death-joker", "seats": [ana.seat, OPEN]}), 201)
    ok(boris.post("/v1/joins", {"join_code": made["join_code"], "name": "Rude"}))
    ok(report(ana, boris, match_id=made["match"]["id"]), 201)
    refused(report(vera, boris, match_id=made["match"]["id"]), 422, "invalid_request")
    refused(report(ana, ana), 422, "invalid_request")
    assert [each["name"] for each in ok(app.get("/v1/reports"))["reports"]] == ["Rude"]


def test_a_thousand_reports_or_blocks_stay_bounded(site):
    app = site.local().client.with_key(site.make_key("app"))
    ana, boris, statuses = new_player(app), new_player(app), Counter()
    for number in range(1000):
        if number == 100:
            size = bytes_in(site.redis.client)
        statuses[report(ana, boris, note=str(number // 2)).status_code] += 1
        block(ana, boris, "DELETE" if number % 2 else "PUT")
    assert statuses == {201: 2 * MAX_A_DAY, 429: 1000 - 2 * MAX_A_DAY}
    first = ok(app.get("/v1/reports?limit=6"))
    rest = ok(app.get(f"/v1/reports?cursor={first['next_cursor']}"))
    assert len({each["id"] for each in first["reports"] + rest["reports"]}) == MAX_A_DAY
    assert boris.events() == []
    assert bytes_in(site.redis.client) <= size + 1000


def test_blocks_and_reports_are_exported_and_erased(app, keyed, players):
    ana, boris, _ = players
    ok(change(app, boris, name="Zacharias", reference="zacharias-account"))
    for one, other in ((ana, boris), (boris, ana)):
        block(one, other)
        ok(report(one, other, note=f"by {one.id}"), 201)
    export = ok(boris.get("/v1/me/export"))
    assert [each["note"] for each in export["reports"]] == [f"by {boris.id}"]
    assert [sorted(each) for each in export["reported"]] == [["created_at", "name", "reason"]]
    assert boris.send("DELETE", "/v1/me").ok
    traces = boris.id, "acharias", b"zacharias".hex()
    eventually(lambda: not any(trace in everything_in(keyed.redis.client) for trace in traces))
    assert ok(app.get("/v1/reports"))["reports"] == ok(ana.get("/v1/me/blocks"))["players"] == []


# The app's powers


def test_the_app_finds_players_by_name_or_age(new_app):
    (app, _), (stranger, _) = new_app(), new_app()
    names = ["Ана", "ана мария", "Anna", "ANNE", "Ann", "Boris"]
    made = [new_player(app, name) for name in names]

    def found(client=app, **query):
        page = ok(client.get("/v1/players", params=query))
        rest = found(**query | {"cursor": page["next_cursor"]}) if page["next_cursor"] else []
        return [player["name"] for player in page["players"]] + rest

    assert found(name="aNN", limit=2) == ["Ann", "Anna", "ANNE"]
    assert (found(name="АНА"), found(name="ана м")) == (names[:2], names[1:2])
    assert sorted(found(limit=4)) == sorted(names)
    assert found()[0] == "Boris"
    ok(made[-1].send("PATCH", "/v1/me", {"name": "Annette"}))
    assert (found(name="b"), found(name="annet"), found(stranger)) == ([], ["Annette"], [])
    refused(app.get("/v1/players?reference="), 422, "invalid_request")
    refused(change(stranger, made[0], banned=True), 404, "not_found")


def test_a_locked_name_holds_in_a_seat_too(app, players):
    ana = players[0]
    assert ok(change(app, ana, name="Player 7", name_locked=True))["name_locked"]
    refused(ana.send("PATCH", "/v1/me", {"name": "Rude"}), 403, "forbidden")
    match = app.create(seats=[OPEN, OPEN])
    joined = ok(ana.post("/v1/joins", {"join_code": match.join_code, "name": "Rude"}))
    assert joined["match"]["seats"][0]["name"] == "Player 7"
    assert "name_locked" not in ok(players[1].get(f"/v1/players/{ana.id}"))
    ok(change(app, ana, name_locked=False))
    ok(ana.send("PATCH", "/v1/me", {"name": "Ana"}))


def test_a_reference_moves_and_never_leads_to_two_players(app, players):
    def by(reference):
        return [p["id"] for p in ok(app.get(f"/v1/players?reference={reference}"))["players"]]

    responses = at_once(lambda player: change(app, player, reference="u1"), [(p,) for p in players])
    assert sorted(response.status_code for response in responses) == [200, 409, 409]
    (owner,) = (player for player in players if [player.id] == by("u1"))
    assert ok(app.post("/v1/players", {"name": "x", "reference": "u1"}))["player"]["id"] == owner.id
    ok(change(app, owner, reference="u2"))
    assert (by("u1"), by("u2")) == ([], [owner.id])
    assert owner.send("DELETE", "/v1/me").ok
    assert [new_player(app, reference=each).id for each in ("u1", "u2")] == by("u1") + by("u2")


def test_a_ban_ends_all_play_and_can_be_lifted(app, players):
    ana, boris, vera = players
    ok(boris.post(f"{paired(ana, boris)}/resign"))
    live, lobby = paired(ana, boris), ana.create(ana.seat, vera.invited)
    seek = ana.seek(turn_seconds=3600)

    def board():
        return [
            (e["rank"], e["player_id"])
            for e in ok(app.get("/v1/leaderboards/death-joker"))["entries"]
        ]

    assert ok(change(app, ana, banned=True))["banned"]
    assert ok(ana.get(f"/v1/seeks/{seek['id']}"))["status"] == "cancelled"
    assert [ok(ana.get(path))["status"] for path in (live, lobby)] == ["finished", "abandoned"]
    assert board() == [(1, boris.id)]
    assert ana.rating()["matches"] == 2
    for method, path, body in (
        ("POST", "/v1/seeks", {"game": "death-joker"}),
        ("POST", f"{live}/rematch", None),
        ("POST", f"{live}/emotes", {"emote": "hello"}),
        ("POST", "/v1/reports", {"player_id": boris.id, "reason": "other"}),
        ("PATCH", "/v1/me", {"name": "x"}),
    ):
        refused(ana.send(method, path, body), 403, "banned")
        refused(app.send(method, path, body, headers={"X-Player-Id": ana.id}), 403, "banned")
    assert ok(ana.get("/v1/me/export"))["player"]["banned"]
    assert ana.post("/v1/me/tickets").ok

    ok(change(app, ana, banned=False))
    assert {player_id for _, player_id in board()} == {ana.id, boris.id}
    ana.seek()
    ok(change(app, ana, banned=True))
    assert ana.send("DELETE", "/v1/me").status_code == 204


def test_a_worker_carries_out_a_ban_if_the_server_dies(app, keyed, players, monkeypatch):
    ana, boris, _ = players
    live = paired(ana, boris)
    monkeypatch.setattr(keyed.server.store.players.bans, "run", lambda *lease: None)
    ok(change(app, ana, banned=True))
    assert ok(boris.get(live, after=1, wait=30))["status"] == "finished"


def test_erasure_does_not_lift_a_ban_but_the_app_can(app):
    ana = new_player(app, reference="u1")
    for banned in (True, False):
        ok(change(app, ana, banned=banned))
        assert ana.send("DELETE", "/v1/me").ok
        ana = new_player(app, reference="u1")
        assert ok(app.get(f"/v1/players/{ana.id}"))["banned"] is banned


def test_a_locked_name_reaches_live_matches_and_a_ban_the_app_s_rematch(app, players):
    ana, boris, _ = players
    ok(boris.post(f"{(old := paired(ana, boris))}/resign"))
    live, ended_at = (
        paired(ana, boris),
        ok(app.get("/v1/records"))["records"][0]["match"]["ended_at"],
    )
    ok(change(app, ana, banned=False, name="Player 7", name_locked=True))
    assert ok(boris.get(live, after=1))["events"][0]["text"].endswith(" is now Player 7.")
    ok(change(app, ana, banned=True))
    refused(app.post(f"{old}/rematch"), 403, "banned")
    ok(change(app, ana, banned=False))
    assert {s["name"] for s in ok(app.post(f"{old}/rematch"), 201)["seats"]} == {
        "Player 7",
        "Boris",
    }
    assert ok(app.get("/v1/records"))["records"][0]["match"]["ended_at"] == ended_at


def test_a_block_holds_against_a_public_host_token_and_does_not_show_at_the_cap(new_app):
    app, publishable = new_app()
    ana, boris, match = new_player(app), new_player(app), publishable.create(seats=[OPEN, OPEN])
    for player in (ana, boris):
        ok(player.post("/v1/joins", {"join_code": match.join_code}))
    ok(boris.post(f"{match.path}/resign"))
    block(ana, boris)
    ok(match.post("host", "/rematch"), 201)
    assert "invited" not in ana.events()
    for _ in range(MAX_RECEIVED):
        app.create(seats=[OPEN, ana.invited])
    body = {"game": "death-joker", "seats": [boris.seat, ana.invited]}
    refused(boris.post("/v1/matches", body), 429, "rate_limited")
