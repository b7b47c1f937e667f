"""Turn clocks, pauses and expiry."""

import time
from datetime import datetime

import pytest

from deathdeck import verify_record
from deathdeck_service.jobs.bots import BotJobs
from deathdeck_service.models.jobs import MatchJob
from tests.support.client import OPEN, PLAYER, bot, ok, refused
from tests.support.positions import GO_OUT, LAST_CARD, piles, play
from tests.support.servers import eventually, lasting_keys

THREE_PLAYS = piles("5H 3C 6D 9C 9C 7C", "6H 6C 9D 9D")


def test_the_clock_runs_per_turn_and_not_per_card(api):
    match = api.create(position=THREE_PLAYS, turn_seconds=600)
    view = match.view(1)
    assert 500 < view["seconds_left"] <= 600
    assert 500 < datetime.fromisoformat(view["deadline"]).timestamp() - time.time() <= 600
    moves = (play("5H", 0), play("3C", 1), play("6D", 2))
    first, second, third = (ok(match.move(0, move))["deadline"] for move in moves)
    assert view["deadline"] == first == second < third


def test_no_clock_runs_in_the_lobby_or_between_deals(api):
    match = api.create(seats=[PLAYER, OPEN], position=LAST_CARD, turn_seconds=60, auto_deal=False)
    assert match.view()["deadline"] is None
    assert match.join()["match"]["deadline"] is not None
    assert ok(match.move(0, GO_OUT))["deadline"] is None


def test_a_bot_plays_the_whole_of_a_late_turn_and_the_player_keeps_the_seat(api):
    match = api.create(position=THREE_PLAYS, turn_seconds=1)
    deadline = datetime.fromisoformat(match.created["match"]["deadline"]).timestamp()
    view = match.view(1, until="my_turn", after=1)
    assert time.time() >= deadline
    ok(match.post("host", "/abandon"))
    told = [(event["type"], event["seat"]) for event in view["events"][:5]]
    assert told == [("timed_out", 0), *[("played", 0)] * 3, ("turn_started", 1)]
    assert view["seats"][0]["kind"] == "player"


@pytest.mark.parametrize("first", ["player", "clock"])
def test_a_move_that_races_its_deadline_is_applied_once(site, monkeypatch, first):
    """Both have read the match before either commits."""
    api, worker = site.local(), site.local()
    match = api.client.create(position=LAST_CARD, options={"max_deals": 1}, turn_seconds=1)
    eventually(lambda: match.view()["seconds_left"] == 0)
    job = MatchJob(match.id, 1, None, "late")
    answers, commits = [], []

    def move():
        answers.append(match.move(0, GO_OUT))

    def time_out():
        BotJobs(worker.services).turn(job)

    winner, loser, store = (
        (move, time_out, worker.store) if first == "player" else (time_out, move, api.store)
    )

    def overtaken(*write, commit=store.matches.commit):
        winner()
        commits.append(commit(*write))
        return commits[-1]

    monkeypatch.setattr(store.matches, "commit", overtaken)
    loser()
    assert commits == [False]
    assert [answer.status_code for answer in answers] == [200 if first == "player" else 409]
    told = [event["type"] for event in match.events(after=1)]
    assert (told.count("played"), told.count("timed_out")) == (1, first == "clock")
    assert verify_record(ok(match.get(0, "/record"))).winners == [0]


def test_a_deadline_survives_a_restart_of_everything(site):
    redis, server = site.start_redis(durable=True), site.api()
    match = server.client.create(position=LAST_CARD, turn_seconds=1, options={"max_deals": 1})
    for process in (redis, server):
        process.kill()
        process.start()
    site.worker()
    server.ready()
    assert match.view(after=1, wait=30)["events"][0]["type"] == "timed_out"


def test_bots_can_pause_before_each_move(api):
    started = time.monotonic()
    match = api.create(seats=[bot(), PLAYER], position=THREE_PLAYS, bot_pause_seconds=0.3)
    assert match.view(1, until="my_turn")["version"] == 4
    assert time.monotonic() - started > 0.89


def test_idle_and_finished_matches_expire_and_leave_nothing(site):
    api, redis = site.local(idle_seconds=1000, finished_seconds=1).client, site.redis.client
    match = api.create(seats=[PLAYER, OPEN], position=LAST_CARD, options={"max_deals": 1})
    match.join()
    assert {round(redis.ttl(key), -2) for key in lasting_keys(redis)} == {1000}
    ok(match.move(0, GO_OUT, key="last"))
    eventually(lambda: not lasting_keys(redis))
    refused(match.get(0), 404, "not_found")
