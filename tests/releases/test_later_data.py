"""Data that lacks a field, has one of the wrong type, or is of a newer format."""

import json
from pathlib import Path

import pytest

from deathdeck import InvalidInput, Match, verify_record, visible_events
from deathdeck_service.store import keyspace
from tests.support.client import refused
from tests.support.positions import GO_OUT, LAST_CARD

RELEASED = Path(__file__).with_name("format-1")


def test_a_record_or_snapshot_from_before_an_option_gets_its_default():
    record = json.loads((RELEASED / "record-death-joker.json").read_bytes())
    for holder in (record, *(deal["position"] for deal in record["deals"])):
        del holder["options"]["knock_limit"]
    assert verify_record(record).options["knock_limit"] == 2

    kept = json.loads((RELEASED / "snapshot.json").read_bytes())
    whole = Match.restore(kept["snapshot"]).view(0)
    del kept["snapshot"]["options"]["knock_limit"]
    assert Match.restore(kept["snapshot"]).view(0) == whole


def test_a_newer_snapshot_is_refused_by_its_number():
    with pytest.raises(InvalidInput, match="/format: This snapshot needs a newer release"):
        Match.restore(Match("death-joker", seed="").snapshot() | {"format": 99})


def test_a_field_of_an_event_is_hidden_until_its_type_lists_it():
    events = [
        {"type": "peeked", "seat": 0, "card": "7H", "cards": ["8H"]},
        {"type": "drew", "seat": 0, "count": 1, "cards": ["9H"], "next_card": "TH"},
    ]
    drew = {"type": "drew", "seat": 0, "count": 1}
    assert visible_events(events, 1) == visible_events(events, None) == [drew]
    assert visible_events(events, 0) == [drew | {"cards": ["9H"]}]


class Stored:
    """A match's state in Redis, to be changed as another release would."""

    def __init__(self, shared, match):
        self._redis, self._key = shared.redis.client, keyspace.match(match.id)
        self.state = self.read()

    def read(self):
        return json.loads(self._redis.hget(self._key, "state"))

    def write(self):
        self._redis.hset(self._key, "state", json.dumps(self.state))


def test_a_missing_field_gets_its_default(shared, api):
    match = api.create(position=LAST_CARD)
    before, stored = match.view(0), Stored(shared, match)
    del stored.state["public"], stored.state["seats"][0]["host_has_token"]
    del stored.state["match"]["options"]["decks"]
    stored.write()
    assert match.view(0) == before


@pytest.mark.parametrize("newer", [{"format": 99}, {"game": "little-death"}])
def test_a_newer_snapshot_gets_a_503_and_is_left_alone(shared, api, newer):
    match = api.create(position=LAST_CARD)
    stored = Stored(shared, match)
    stored.state["match"] |= newer
    stored.write()
    for answer in (match.get(0), match.move(0, GO_OUT)):
        refused(answer, 503, "unavailable")
    assert stored.read() == stored.state


@pytest.mark.parametrize("wrong", [{"version": "1"}, {"seats": [{"kind": "ghost"}]}, {"hints": 0}])
def test_a_field_of_the_wrong_type_is_damage(shared, api, wrong):
    match = api.create(position=LAST_CARD)
    stored = Stored(shared, match)
    stored.state |= wrong
    stored.write()
    assert "damaged" in refused(match.get(0, may_fail=True), 500, "internal_error")["detail"]
