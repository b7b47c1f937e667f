"""No move is lost or doubled: races between two API processes, and retries."""

import uuid

import pytest

from tests.support.client import OPEN, PLAYER, RemoteMatch, at_once, bot, ok, refused, some_move
from tests.support.positions import piles, play

ORDER = {"game": "death-joker", "seats": [PLAYER, OPEN, OPEN]}


@pytest.fixture
def doors(api, served):
    return [api, served] * 4


def test_of_racing_moves_at_one_version_exactly_one_is_applied(api, doors):
    match = api.create(seed="race")
    for _ in range(15):
        view = match.on_turn()
        seat, version = view["you"]["seat"], view["version"]
        racers = [(match.through(door), some_move(view)) for door in doors]
        answers = at_once(RemoteMatch.move, [(m, seat, move, version) for m, move in racers])
        won, *lost = sorted(answers, key=lambda answer: answer.status_code)
        assert ok(won) | {"events": []} == match.view(seat)
        assert {refused(no, 409, "stale_version")["version"] for no in lost} == {version + 1}


def test_without_a_version_the_losers_are_told_the_rule(api, doors):
    match = api.create(position=piles("5H 6H 9H 9C", "6C"))
    racers = [(match.through(door), 0, play("5H", 0)) for door in doors]
    won, *lost = sorted(at_once(RemoteMatch.move, racers), key=lambda answer: answer.status_code)
    assert ok(won)["version"] == match.view()["version"] == 2
    assert {refused(no, 409, "illegal_move")["reason"] for no in lost} == {"card_not_held"}


def test_racing_copies_of_one_request_all_get_the_one_answer(api, doors):
    match = api.create(seed="copies")
    for turn in range(10):
        view = match.on_turn()
        request = (view["you"]["seat"], some_move(view))
        racers = [(match.through(door), *request) for door in doors]
        answers = at_once(RemoteMatch.move, racers, key=f"turn {turn}")
        assert {answer.content for answer in answers} == {answers[0].content}
        assert ok(answers[0])["version"] == match.view()["version"] == view["version"] + 1
        assert sum("Idempotent-Replayed" not in answer.headers for answer in answers) == 1


@pytest.mark.parametrize("game", ["triple-death", "life-after-death"])
def test_a_repeat_gets_its_first_answer_long_after_the_match_has_moved_on(api, served, game):
    options = {"max_deals": 2, "target_score": 9999}
    match = api.create(game, [PLAYER, *[bot()] * 3], options=options, turn_seconds=600)
    sent = []
    while (view := match.view(0, until="my_turn"))["status"] == "playing":
        request = (0, some_move(view), view["version"])
        sent.append((request, ok(match.move(*request, key=str(len(sent))))))
    for key, (request, first) in enumerate(sent):
        assert ok(match.through(served).move(*request, key=str(key))) == first
    assert match.view(0) == view


def test_a_key_belongs_to_one_request_of_one_token(api):
    match = api.create(position=piles("5H 3C 6D 9C 9D 7C", "6H 6H 6C"))
    refused(match.move(0, play("9C", 0), key="k"), 409, "illegal_move")  # and is not stored
    ok(match.move(0, play("5H", 0), key="k"))
    refused(match.move(0, play("3C", 1), key="k"), 409, "idempotency_conflict")
    refused(match.post(0, "/leave", key="k"), 409, "idempotency_conflict")
    ok(match.move(0, play("3C", 1)))
    ok(match.move(0, play("6D", 2)))
    assert ok(match.move(1, play("6H", 0), key="k"))["version"] == 5


def test_racing_creations_with_one_key_make_one_match(api, doors):
    key = str(uuid.uuid4())
    answers = at_once(lambda door: door.post("/v1/matches", ORDER, key=key), zip(doors))
    assert all(ok(answer, 201) == answers[0].json() for answer in answers)
    other = ORDER | {"seed": "other"}
    refused(api.post("/v1/matches", other, key=key), 409, "idempotency_conflict")
    refused(api.post("/v1/matches", ORDER, key="x" * 31), 422, "invalid_request")


def test_racing_joins_never_share_a_seat(api, doors):
    match = api.create(seats=[PLAYER, OPEN, OPEN, OPEN])
    body = {"join_code": match.join_code}
    answers = at_once(lambda door: door.post("/v1/joins", body), zip(doors))
    assert sorted(answer.json()["seat"] for answer in answers if answer.ok) == [1, 2, 3]
    assert [answer.json()["code"] for answer in answers if not answer.ok] == ["match_full"] * 5


def test_a_retried_join_takes_one_seat(api, doors):
    match, key = api.create(**ORDER), str(uuid.uuid4())
    body = {"join_code": match.join_code, "name": "Ana"}
    answers = at_once(lambda door: door.post("/v1/joins", body, key=key), zip(doors))
    assert all(ok(answer) == answers[0].json() for answer in answers)
    assert [seat["kind"] for seat in match.view()["seats"]] == ["player", "player", "open"]
    match.join()
    assert ok(api.post("/v1/joins", body, key=key)) == answers[0].json()
    elsewhere = body | {"join_code": api.create(**ORDER).join_code}
    refused(api.post("/v1/joins", elsewhere, key=key), 409, "idempotency_conflict")


def test_a_dump_of_redis_gives_away_no_token(site):
    api_key, keys = site.make_key("app"), [str(uuid.uuid4()) for _ in range(3)]
    api = site.local().client.with_key(api_key)
    site.redis.client.config_set("rdbcompression", "no")
    match = RemoteMatch(api, ok(api.post("/v1/matches", ORDER, key=keys[0]), 201))
    joined = ok(api.post("/v1/joins", {"join_code": match.join_code}, key=keys[1]))
    replaced = ok(match.post("host", "/seats/0/token", key=keys[2]))
    site.redis.client.save()
    dump = (site.redis.folder / "dump.rdb").read_bytes().lower()
    assert match.id.encode() in dump
    granted = [*match.tokens.values(), joined["seat_token"], replaced["seat_token"]]
    for secret in [api_key, match.join_code, *keys, *granted]:
        assert secret.lower().encode() not in dump
