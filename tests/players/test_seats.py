"""Players in seats: invitations, joins, and what a host may not do to them."""

import uuid

import pytest

from deathdeck_service.players.invitations import MAX_RECEIVED, MAX_SENT
from tests.support.client import OPEN, PLAYER, at_once, bot, ok, refused
from tests.support.players import new_player, play_out
from tests.support.positions import GO_OUT, LAST_CARD


@pytest.fixture
def players(app):
    return [new_player(app, name) for name in ("Ana", "Boris", "Cleo")]


def create(player, *seats, **fields):
    made = ok(player.post("/v1/matches", {"game": "death-joker", "seats": seats, **fields}), 201)
    return f"/v1/matches/{made['match']['id']}", made


def test_an_invitation_is_its_player_s_alone(players):
    ana, boris, cleo = players
    path, made = create(ana, ana.seat, boris.invited, position=LAST_CARD, options={"max_deals": 1})
    assert made["seat_tokens"] == []
    assert [(s["kind"], s["name"], s["player_id"]) for s in made["match"]["seats"]] == [
        ("player", "Ana", ana.id),
        ("open", "Boris", boris.id),
    ]
    for joiner in (cleo, cleo.client):
        refused(joiner.post("/v1/joins", {"join_code": made["join_code"]}), 409, "match_full")
    refused(cleo.post(f"{path}/accept"), 401, "unauthorized")
    refused(cleo.client.post(f"{path}/accept", token=made["host_token"]), 403, "forbidden")
    assert ok(boris.get(path))["you"] is None
    assert [(m["invited"], m["seat"]) for m in boris.matches()] == [(True, 1)]

    view = ok(boris.post(f"{path}/accept"))
    assert (view["status"], view["you"]["hand"], view["host_id"]) == (
        "playing",
        ["9C", "KD"],
        ana.id,
    )
    assert ok(boris.post(f"{path}/accept"))["version"] == view["version"]
    refused(boris.post(f"{path}/abandon"), 403, "forbidden")
    assert "9C" not in ana.get(path, after=0).text
    ok(ana.post(f"{path}/moves", {"move": GO_OUT}))
    assert ana.events() == ["match_started", "your_turn", "match_ended"]
    assert boris.events() == ["invited", "match_started", "match_ended"]
    assert ana.rating() is None


def test_a_declined_seat_opens_to_the_code(players):
    ana, boris, cleo = players
    path, made = create(ana, ana.seat, boris.invited)
    for _ in range(2):
        assert boris.post(f"{path}/decline", key="no").status_code == 204
    refused(boris.post(f"{path}/accept"), 409, "wrong_status")
    assert (ana.events(), boris.matches()) == (["invitation_declined"], [])
    assert ok(ana.get(path, after=1))["events"][0]["text"] == "Boris declines the invitation."
    first, again = (ok(cleo.post("/v1/joins", {"join_code": made["join_code"]})) for _ in range(2))
    assert (first["seat"], first["seat_token"]) == (again["seat"], again["seat_token"]) == (1, "")
    assert first["match"]["you"]["hand"] == again["match"]["you"]["hand"]
    assert ok(boris.get(path))["you"] is None


def test_two_phones_that_join_at_once_take_one_seat(app, players):
    match, ana = app.create(seats=[OPEN] * 3), players[0]
    joins = at_once(ana.post, [("/v1/joins", {"join_code": match.join_code})] * 4)
    assert {ok(join)["seat"] for join in joins} == {0}
    assert [seat["kind"] for seat in match.view()["seats"]] == ["player", "open", "open"]


def test_a_reference_finds_its_player_s_seat_and_gets_no_token(app):
    ana = new_player(app, reference="user-1")
    match = app.create(seats=[OPEN, ana.seat, OPEN])
    grant = ok(app.post("/v1/joins", {"join_code": match.join_code, "reference": "user-1"}))
    assert (grant["seat"], grant["seat_token"], grant["match"]["version"]) == (1, "", 1)


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("start", {}),
        ("start", {"fill": False}),
        ("seats/2/bot", {}),
        ("seats/2/open", {}),
        ("abandon", None),
    ],
)
def test_an_invitation_that_the_host_ends_leaves_the_list(players, route, body):
    ana, boris, _ = players
    path = ana.create(ana.seat, PLAYER, boris.invited)
    ok(ana.post(f"{path}/{route}", body))
    assert boris.matches() == []
    refused(boris.post(f"{path}/accept"), 409, "wrong_status")
    if route != "abandon":
        assert boris.id not in ana.get(path).text
        refused(ana.post(f"{path}/seats/1/restore"), 409, "wrong_status")


def test_no_host_gets_a_token_for_a_player_s_seat(app, players):
    ana, boris, _ = players
    match = app.create(seats=[ana.seat, boris.seat])
    refused(match.post("host", "/seats/0/token"), 403, "forbidden")
    ok(match.post("host", "/seats/0/bot"))
    refused(match.post("host", "/seats/0/token"), 403, "forbidden")
    assert match.view(ana.token)["you"] is None
    ok(match.post("host", "/seats/0/restore"))
    assert match.view(ana.token)["you"]["seat"] == 0


def test_who_may_be_seated_by_whom(new_app):
    app, public = new_app()
    ana, boris = new_player(app), new_player(app)
    nobody = {"kind": "open", "player_id": "2" * 20}
    for caller, seats, status in (
        (ana, [ana.seat, boris.seat], 403),
        (public, [ana.seat, OPEN], 403),
        (public, [ana.invited, OPEN], 403),
        (ana, [ana.invited, OPEN], 422),
        (ana, [ana.seat, ana.seat], 422),
        (ana, [boris.invited, boris.invited], 422),
        (ana, [ana.seat, nobody], 422),
        (ana, [ana.seat, nobody | {"player_id": "}{"}], 422),
        (app, [ana.seat, boris.seat | {"kind": "bot"}], 422),
        (app, [ana.seat, boris.invited], 201),
    ):
        ok(caller.post("/v1/matches", {"game": "death-joker", "seats": seats}), status)
    order = {"game": "death-joker", "seats": [ana.seat, OPEN], "webhook_events": ["invited"]}
    refused(ana.post("/v1/matches", order), 403, "forbidden")


def test_a_rematch_is_offered_to_all_who_sat_and_a_leaver_too(players):
    ana, boris, cleo = players
    seats = (ana.seat, boris.invited, cleo.invited, bot())
    path = ana.create(*seats, game="life-after-death", options={"max_deals": 1})
    for guest in (boris, cleo):
        ok(guest.post(f"{path}/accept"))
    ok(cleo.post(f"{path}/leave"))
    play_out(path, ana, boris)
    key = str(uuid.uuid4())
    again = ok(ana.post(f"{path}/rematch", key=key), 201)
    assert ok(ana.post(f"{path}/rematch", key=key), 201) == again
    assert again["you"]["seat"] == 0
    for guest in (boris, cleo):
        assert [m["invited"] for m in guest.matches()] == [True, False]
        ok(guest.post(f"/v1/matches/{again['id']}/accept"))
    for player in players:
        assert [m["status"] for m in player.matches()] == ["playing", "finished"]
        assert player.events().count("match_started") == 2


def test_invitations_are_capped_for_sender_and_receiver(app, players):
    ana, boris, cleo = players

    def invite(sender, guest):
        return sender.post("/v1/matches", {"game": "death-joker", "seats": [OPEN, guest.invited]})

    answers = at_once(invite, [(ana, boris)] * (MAX_SENT + 3))
    assert sorted(a.status_code for a in answers) == [201] * MAX_SENT + [429] * 3
    assert "your invitations" in refused(invite(ana, cleo), 429, "rate_limited")["detail"]
    for _ in range(MAX_RECEIVED - MAX_SENT):
        ok(invite(app, boris), 201)
    assert "That player" in refused(invite(cleo, boris), 429, "rate_limited")["detail"]
    first = next(answer for answer in answers if answer.ok).json()["match"]["id"]
    assert boris.post(f"/v1/matches/{first}/decline").ok
    ok(invite(ana, boris), 201)
