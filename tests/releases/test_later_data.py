"""Data that a later release wrote, or that lacks what a later release will add."""

import json
from pathlib import Path

import pytest

from deathdeck import InvalidInput, Match, verify_record, visible_events
from deathdeck_service.store import keyspace
from deathdeck_service.store.codec import Added, Codec
from deathdeck_service.store.values.matches import JoinCode
from tests.support.client import PLAYER, bot, ok, refused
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
    peeked, drew = {"type": "peeked", "seat": 0}, {"type": "drew", "seat": 0, "count": 1}
    assert visible_events(events, 1) == visible_events(events, None) == [peeked, drew]
    assert visible_events(events, 0) == [peeked, drew | {"cards": ["9H"]}]


def test_a_value_is_written_in_the_oldest_format_that_holds_it():
    class Coloured(JoinCode):
        colour: str

    first, second = Codec(JoinCode), Codec(Coloured, 2, added={"colour": Added(2, "red")})
    usual, blue = ({"match_id": "m", "colour": colour} for colour in ("red", "blue"))
    assert second.encode(usual) == first.encode({"match_id": "m"})
    assert second.decode(second.encode(usual)) == usual
    assert json.loads(second.encode(blue)) == blue | {"format": 2}


class Stored:
    """A match's state in Redis, to be changed as another release would."""

    def __init__(self, shared, match):
        self._redis, self._key = shared.redis.client, keyspace.match(match.id)
        self.state = self.read()

    def read(self):
        return json.loads(self._redis.hget(self._key, "state"))

    def write(self):
        self._redis.hset(self._key, "state", json.dumps(self.state))


def test_an_unknown_field_survives_a_change_and_is_shown_to_nobody(shared, api):
    def holders(state):
        return [state, state["seats"][1], state["match"], state["match"]["options"]]

    match = api.create(position=LAST_CARD)
    stored = Stored(shared, match)
    for holder in holders(stored.state):
        holder["later"] = ["kept"]
    stored.write()
    assert "later" not in match.move(0, GO_OUT).text + match.get("host").text
    assert stored.read()["version"] == 2
    assert [holder["later"] for holder in holders(stored.read())] == [["kept"]] * 4


def test_a_missing_field_gets_its_default(shared, api):
    match = api.create(position=LAST_CARD)
    before, stored = match.view(0), Stored(shared, match)
    del stored.state["hints"], stored.state["seats"][0]["name"]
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


def test_an_unknown_event_shows_no_card_and_stops_no_reader_or_bot(shared, api):
    match = api.create(seats=[PLAYER, bot("hard")], seed="later", options={"max_deals": 1})
    match.view(0, until="my_turn")
    redis, log = shared.redis.client, keyspace.log(match.id)
    entry = json.loads(redis.lindex(log, 0))
    entry["events"].append({"type": "peeked", "seat": 0, "card": "7H", "top": ["8H"]})
    redis.lset(log, 0, json.dumps(entry))

    shown = {"version": 1, "type": "peeked", "seat": 0, "text": "Something happens at the table."}
    for who in (0, "host"):
        assert next(match.stream(who, params={"after": 0}))[1]["events"][-1] == shown
        assert shown in match.events(who)
    assert match.play_out()["status"] == "finished"
    assert verify_record(ok(match.get(0, "/record")))


def test_an_unknown_field_of_a_key_survives_its_revoking(site):
    key, redis = site.make_key("shop"), site.redis.client
    ((name, stored),) = redis.hgetall(keyspace.API_KEYS).items()
    redis.hset(keyspace.API_KEYS, name, json.dumps(json.loads(stored) | {"later": 1}))
    assert site.keys("revoke", key).exit_code == 0
    stored = json.loads(redis.hget(keyspace.API_KEYS, name))
    assert (stored["later"], stored["revoked"]) == (1, True)
