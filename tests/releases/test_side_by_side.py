"""The released code beside today's, on one Redis, as in the middle of a rolling upgrade."""

import io
import subprocess
import tarfile
import uuid
from types import SimpleNamespace

import pytest
import requests

from deathdeck import verify_record
from tests.support.client import GAMES, OPEN, PLAYER, RemoteMatch, bot, ok, refused, some_move
from tests.support.positions import LAST_CARD
from tests.support.receiver import webhook_receiver
from tests.support.servers import ROOT, Site, eventually
from tests.support.tools import give_up, need

RELEASE = "5457e0a"


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    """An API of each release, and only the released worker. Other tests have only today's."""
    folder = tmp_path_factory.mktemp("releases")
    command = [need("git"), "archive", RELEASE, "engine", "service"]
    archive = subprocess.run(command, cwd=ROOT, capture_output=True)
    if archive.returncode:
        give_up(f"this checkout lacks the commit {RELEASE}")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    with Site(folder) as site, webhook_receiver() as receiver:
        hosts, key = {"webhook_hosts": receiver.host}, site.make_key("app")
        released = {"PYTHONPATH": f"{folder}/engine:{folder}/service"}
        worker = site.worker(env=released, **hosts)
        old, new = site.api(env=released, **hosts).client, site.local(**hosts).client
        assert (old.get("/").status_code, new.get("/").status_code) == (404, 200)
        old, new = old.with_key(key), new.with_key(key)
        yield SimpleNamespace(site=site, old=old, new=new, worker=worker, receiver=receiver)
        assert '"level":"error"' not in "".join(one.output() for one in site.processes)


def assert_same(then, now):
    """Today's answers may have more fields, and other sentences."""
    if isinstance(then, dict):
        for name in then.keys() - {"seconds_left", "text"}:
            assert_same(then[name], now[name])
    elif isinstance(then, list):
        for pair in zip(then, now, strict=True):
            assert_same(*pair)
    else:
        assert then == now


def through_both(both, first, send):
    """Sends a request to one release, and its retry to the other."""
    key = str(uuid.uuid4())
    doors = (both.old, both.new) if first % 2 else (both.new, both.old)
    answers = [send(door, key) for door in doors]
    assert ["Idempotent-Replayed" in answer.headers for answer in answers] == [False, True]
    assert_same(*(answer.json() for answer in (answers if first % 2 else answers[::-1])))
    return answers[0].json()


@pytest.mark.parametrize(("turn", "game"), list(enumerate(GAMES)))
def test_a_match_is_played_by_turns_through_both_and_each_repeats_the_other(both, turn, game):
    order = {"game": game, "seats": [PLAYER, OPEN, bot(), bot("medium")], "turn_seconds": 600}
    order |= {"options": {"max_deals": 1}, "bot_pause_seconds": 0, "hints": None}
    order["webhook_url"] = both.receiver.url
    created = through_both(both, turn, lambda door, key: door.post("/v1/matches", order, key=key))
    match, code = RemoteMatch(both.new, created), {"join_code": created["join_code"]}
    grant = through_both(both, turn + 1, lambda door, key: door.post("/v1/joins", code, key=key))
    match.tokens[1], view = grant["seat_token"], grant["match"]
    for turn in range(12):
        while view["status"] == "playing" and view["table"]["turn"] > 1:
            view = match.view(after=view["version"], wait=30)
        if view["status"] != "playing":
            break
        seat, move = view["table"]["turn"], some_move(match.on_turn())
        typed = {name: value.lower() if name == "card" else value for name, value in move.items()}
        view = through_both(
            both, turn, lambda door, key, s=seat, m=typed: match.through(door).move(s, m, key=key)
        )
    for seat in (0, 1):
        match.through((both.old, both.new)[seat]).post(seat, "/leave")
    winners = match.play_out()["winners"]

    old = match.through(both.old)
    assert_same(old.events(0), match.events(0))
    assert ok(old.get(0, "/record")) == ok(match.get(0, "/record"))
    assert verify_record(ok(match.get(0, "/record"))).winners == winners
    listed = requests.get(f"{both.old.url}/v1/matches", headers={"X-API-Key": both.old.api_key})
    assert_same(listed.json(), ok(both.new.get("/v1/matches")))
    ended = {"type": "match_ended", "id": match.id}
    eventually(
        lambda: (
            ended
            in [{"type": b["type"], "id": b["data"]["match_id"]} for b in both.receiver.bodies()]
        )
    )


def test_the_released_worker_serves_today_s_api(both):
    match = both.new.create(position=LAST_CARD)
    assert (
        eventually(lambda: ok(match.post(0, "/hint"))["move"])
        in match.view(0)["you"]["legal_moves"]
    )


def away(door):
    return door.create(away_after=2)


def with_chosen_events(door):
    return door.create(webhook_events=["timed_out"])


def joined_by_reference(door):
    match = door.create(seats=[OPEN, OPEN])
    ok(door.post("/v1/joins", {"join_code": match.join_code, "reference": "ana"}))
    return match


def after(who, path, body=None, seats=(PLAYER, PLAYER, OPEN)):
    def make(door):
        match = door.create(seats=seats)
        ok(match.post(who, path, body))
        return match

    return pytest.param(make, id=path)


@pytest.mark.parametrize(
    "make",
    [
        away,
        with_chosen_events,
        joined_by_reference,
        after(0, "/resign", seats=(PLAYER, PLAYER)),
        after("host", "/join-code"),
        after("host", "/seats/0/open"),
        after("host", "/start", {"fill": False}),
    ],
)
def test_the_release_refuses_what_it_cannot_read_by_its_format_number(both, make):
    match = make(both.new)
    problem = refused(match.through(both.old).get(params={"after": 0}), 503, "unavailable")
    assert "newer release" in problem["detail"]
    assert match.events()
    match.send("DELETE", "host")


def test_filters_find_what_the_release_makes_and_ends(both):
    def found(**query):
        return [match["id"] for match in ok(both.new.get("/v1/matches", params=query))["matches"]]

    match = both.old.create(reference="theirs")
    assert found(reference="theirs", status="playing") == [match.id]
    ok(match.post("host", "/abandon"))
    assert found(status="abandoned") == [match.id]
    match.send("DELETE", "host")
    assert found(reference="theirs") == []
