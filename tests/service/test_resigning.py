"""Seats that give up, and seats that stay away."""

from deathdeck import verify_record
from tests.support.client import OPEN, PLAYER, ok, refused
from tests.support.positions import GO_OUT, LAST_CARD, piles
from tests.support.servers import eventually


def told(view):
    return [event["type"] for event in view["events"]]


def test_of_two_seats_the_other_wins_at_once(api):
    match = api.create(turn_seconds=600)
    match.step()
    view = ok(match.post(1, "/resign", key="once"))
    assert told(view) == ["resigned", "deal_ended", "match_ended"]
    assert (view["status"], view["winners"], view["deadline"]) == ("finished", [0], None)
    assert [(seat["resigned"], seat["total"]) for seat in view["seats"]] == [(False, 0), (True, 0)]
    assert ok(match.post(1, "/resign", key="once")) == view
    refused(match.post(0, "/resign"), 409, "wrong_status")
    record = ok(match.get(0, "/record"))
    assert (record["format"], record["resignations"]) == (
        2,
        [{"seat": 1, "deal": 1, "after_moves": 1}],
    )
    assert verify_record(record).winners == [0]


def test_a_bot_plays_on_for_a_seat_that_cannot_win(api):
    position = piles("5H", "9C KD", "2C", knocks=["knocked", "none", "none"])
    match = api.create(seats=[PLAYER] * 3, position=position, options={"max_deals": 1})
    assert told(ok(match.post(0, "/resign"))) == ["resigned", "bot_seated"]
    last = match.play_out()
    assert ([seat["total"] for seat in last["seats"]], last["winners"]) == ([0, 19, 20], [1])
    assert verify_record(ok(match.get(0, "/record"))).resigned == [0]
    again = ok(match.post("host", "/rematch"), 201)["seats"][0]
    assert (again["kind"], again["resigned"]) == ("player", False)


def test_nothing_gives_a_resigned_seat_back(api):
    match = api.create(seats=[PLAYER] * 3, bot_pause_seconds=10)
    ok(match.post(0, "/resign"))
    refused(match.post(0, "/resign"), 403, "forbidden")
    refused(match.post("host", "/seats/0/restore"), 409, "wrong_status")
    assert match.view(ok(match.post("host", "/seats/0/token"))["seat_token"])["you"] is None


def test_a_seat_can_resign_between_deals_but_not_in_the_lobby(api):
    match = api.create(seats=[PLAYER, OPEN], position=LAST_CARD, auto_deal=False)
    refused(match.post(0, "/resign"), 409, "wrong_status")
    match.join()
    ok(match.move(0, GO_OUT))
    assert told(ok(match.post(0, "/resign"))) == ["resigned", "match_ended"]
    assert verify_record(ok(match.get(0, "/record"))).winners == [1]


ONE_EACH = piles("5H 6H 9H 4H 3H 7H QH", "5H 6H 9H 4H 3H 7H QH", on=("AH", "3C", "QD"), stock="")
"""Each turn is a heart on the first pile, and then a pass."""


def turn_of(match, seat):
    view = match.view(seat, until="my_turn")
    while view["table"]["turn"] == seat:
        view = ok(match.move(seat, view["you"]["legal_moves"][0]))


def away(view):
    return [seat["away"] for seat in view["seats"]]


def test_after_so_many_time_outs_in_a_row_a_bot_plays_at_once_until_the_player_returns(api):
    match = api.create(position=ONE_EACH, turn_seconds=1, away_after=2)
    assert away(match.view(1, until="my_turn")) == [False, False]
    turn_of(match, 1)
    assert away(match.view(1, until="my_turn")) == [True, False]
    turn_of(match, 1)
    match.view(1, until="my_turn")
    kinds = [event["type"] for event in match.events() if event["seat"] == 0]
    assert [kinds.count(kind) for kind in ("turn_started", "timed_out", "seat_away")] == [3, 2, 1]

    back = ok(match.post(0, "/return"))
    assert (told(back), away(back), back["away_after"]) == (["seat_returned"], [False, False], 2)
    assert told(ok(match.post(0, "/return"))) == []
    ok(match.post("host", "/abandon"))


def test_a_move_of_the_player_s_own_starts_the_count_again(api):
    match = api.create(position=ONE_EACH, turn_seconds=1, away_after=2)
    for seat in (1, 0, 1):
        turn_of(match, seat)
    view = match.view(1, until="my_turn", after=0)
    assert (told(view).count("timed_out"), away(view)) == (2, [False, False])
    ok(match.post("host", "/abandon"))


def test_a_move_brings_an_away_seat_back_and_its_repeat_says_so(api):
    match = api.create(position=ONE_EACH, turn_seconds=1, away_after=1, bot_pause_seconds=10)
    eventually(lambda: away(match.view())[0])
    view = match.view(0)
    assert view["deadline"] is None
    move = view["you"]["legal_moves"][0]
    back = ok(match.move(0, move, key="back"))
    assert (told(back)[0], away(back)[0]) == ("seat_returned", False)
    ok(match.post("host", "/abandon"))
    assert ok(match.move(0, move, key="back")) == back
