import copy
import json
import random
import re

import pytest

from deathdeck import InvalidInput, verify_record
from deathdeck.cards import NAMES
from tests.fairness.records import make_record
from tests.support.client import GAMES
from tests.support.contract import check_shape

LABEL = re.compile(r"/id|/practice|/seats/\d+/(kind|name|level)")
"""What docs/fairness.md says that no replay can confirm."""
JUNK = [None, True, -1, 10**30, 1.5, float("nan"), "", "\ud800", [], [[]], {}, {"a": 1}]


@pytest.fixture(scope="module", params=GAMES)
def sound(request):
    return make_record(request.param, "tamper", 4, max_deals=2, target_score=1000)


@pytest.fixture
def record(sound):
    return copy.deepcopy(sound)


def places(value, pointer=""):
    """Each member at any depth, as its pointer, its parent and its key."""
    if isinstance(value, dict | list):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield f"{pointer}/{key}", value, key
            yield from places(member, f"{pointer}/{key}")


def one_of_each_kind(record):
    """Places that differ only in their numbers are of one kind."""
    found = list(places(record))
    random.Random(0).shuffle(found)
    return {re.sub(r"\d+", "n", place[0]): place for place in found}.values()


def complaint(record):
    with pytest.raises(InvalidInput) as raised:
        verify_record(record)
    return raised.value


def complaint_with(record, parent, key, value):
    true, parent[key] = parent[key], value
    try:
        return complaint(record)
    finally:
        parent[key] = true


def first_move(view, rng):
    return view["you"]["legal_moves"][0]


def another(value):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int) or value is None:
        return (value or 0) + 1
    return NAMES[NAMES.index(value) - 1] if value in NAMES else value[1:] + "0"


def test_an_untouched_record_is_sound_and_is_what_the_contract_describes(sound):
    check_shape("MatchRecord", sound)
    assert len(sound["deals"]) == 2
    assert verify_record(sound).winners == sound["winners"]


def test_other_legal_moves_make_another_sound_record_as_the_documentation_warns():
    played = make_record("life-after-death", "same", max_deals=1)
    other = make_record("life-after-death", "same", choose=first_move, max_deals=1)
    assert other["deals"][0]["moves"] != played["deals"][0]["moves"]
    assert verify_record(other).commitment == verify_record(played).commitment


def test_a_changed_value_of_any_kind_is_named(record):
    elsewhere = {
        "/secret": "/commitment",
        "/from_position": None,  # a dealt position is also one that a maker could have set
    }
    tried = 0
    for pointer, parent, key in one_of_each_kind(record):
        expected = elsewhere.get(pointer, pointer)
        if isinstance(parent[key], dict | list) or LABEL.fullmatch(pointer) or not expected:
            continue
        named = complaint_with(record, parent, key, another(parent[key])).pointer
        if "/moves/" in pointer:  # another move can be legal too, and go wrong only later
            assert named.startswith(pointer.partition("/moves/")[0]), pointer
        else:
            assert named in (expected, f"/deals/0/position{expected}"), pointer
        tried += 1
    assert tried > 25


def test_a_missing_or_an_extra_field_is_named(record):
    for pointer, parent, key in one_of_each_kind(record):
        if isinstance(parent[key], dict):
            extra = complaint_with(record, parent, key, parent[key] | {"extra": 1})
            assert extra.pointer == f"{pointer}/extra"
        if isinstance(parent, dict) and "/move/" not in pointer and pointer != "/format":
            true = parent.pop(key)
            if not pointer.startswith("/options/"):
                assert complaint(record).pointer == pointer
            elif key in ("max_deals", "target_score"):  # left out, it has its default
                assert complaint(record).pointer == f"/deals/0/position{pointer}"
            else:
                assert verify_record(record).options[key] == true
            parent[key] = true


@pytest.mark.parametrize("from_position", [False, True])
def test_junk_anywhere_is_refused_and_breaks_nothing(record, from_position):
    record["from_position"] = from_position
    rng = random.Random(from_position)
    for pointer, parent, key in one_of_each_kind(record):
        for junk in rng.sample(JUNK, 3):
            same = json.dumps(junk) == json.dumps(parent[key])
            if (
                not same
                and not LABEL.fullmatch(pointer)
                and key not in ("from_position", "reverse")
            ):
                assert complaint_with(record, parent, key, junk).pointer.startswith("/"), pointer


def test_a_list_nested_too_deeply_to_print_is_still_named(record):
    for _ in range(5000):
        record["totals"][0] = [record["totals"][0]]
    assert str(complaint(record)).startswith("/totals/0: The record has a list, but the replay")


def test_two_cards_swapped_in_the_stock_are_named(record):
    stock = record["deals"][1]["position"]["stock"]
    assert stock[3] != stock[9]
    stock[3], stock[9] = stock[9], stock[3]
    assert str(complaint(record)) == (
        "/deals/1/position/stock/3: "
        f'The record has "{stock[3]}", but the replay gives "{stock[9]}".'
    )


def test_another_secret_with_its_own_commitment_does_not_give_these_cards(record):
    other = make_record(record["game"], "other", max_deals=1)
    record |= {"secret": other["secret"], "commitment": other["commitment"]}
    assert re.match("/deals/0/(dealer|position)", complaint(record).pointer)


def test_an_illegal_move_is_named_with_its_rule(record):
    step = record["deals"][1]["moves"][5]
    step["seat"] = (step["seat"] + 1) % len(record["seats"])
    assert str(complaint(record)) == "/deals/1/moves/5: Illegal move: It is not your turn. (G1)"


def test_a_move_too_few_or_too_many_is_named(record):
    moves = record["deals"][0]["moves"]
    last = moves.pop()
    assert complaint(record).pointer == "/deals/0/moves"
    moves += [last, last]
    assert complaint(record).pointer == f"/deals/0/moves/{len(moves) - 1}"


def test_a_deal_too_few_too_many_or_out_of_order_is_named(record):
    first, second = record["deals"]
    assert complaint(record | {"deals": [first]}).pointer == "/deals"
    assert complaint(record | {"deals": [first, second, second]}).pointer == "/deals/2"
    assert complaint(record | {"deals": [second, first]}).pointer == "/deals/0/deal"


def test_only_a_practice_match_can_claim_a_first_deal_that_was_not_dealt(record):
    record |= {"from_position": True, "practice": False}
    assert complaint(record).pointer == "/from_position"


def test_a_set_first_deal_excuses_no_later_one():
    record = make_record("death-joker", "set", max_deals=2, target_score=1000)
    record["from_position"] = True
    record["deals"][1]["position"]["stock"].reverse()
    assert complaint(record).pointer.startswith("/deals/1/position/stock/")


def test_a_resignation_that_never_happened_is_named(record):
    record |= {"format": 2, "resignations": [{"seat": 0, "deal": 3, "after_moves": 0}]}
    assert complaint(record).pointer == "/resignations/0"
