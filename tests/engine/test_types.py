"""`Move` and `Event` are tagged unions, and they describe what the engine really makes."""

import os
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

from deathdeck import Event, Move, visible_events
from deathdeck.moves import TYPES
from deathdeck_service.models.events import EVENT_TYPES, MatchEvent, game_events
from tests.support.random_play import SETUPS, states
from tests.support.servers import ROOT


def by_tag(union):
    return {tag: one for one in get_args(union) for tag in get_args(one.__annotations__["type"])}


def test_the_type_checker_refuses_a_missing_field_and_an_event_that_is_not_narrowed(tmp_path):
    usage = Path(__file__).with_name("typed_usage.py")
    checked = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", usage],
        cwd=tmp_path,
        env=os.environ | {"MYPYPATH": str(ROOT / "engine")},
        capture_output=True,
        text=True,
    )
    assert checked.returncode == 0, checked.stdout + checked.stderr


def test_the_unions_have_every_type_with_the_fields_that_it_shows():
    assert by_tag(Move).keys() == set(TYPES)
    declared = {
        tag: shape.__annotations__.keys() - {"player_id"}
        for tag, shape in by_tag(MatchEvent).items()
    }
    assert declared == {tag: kind.seen_by_its_seat for tag, kind in EVENT_TYPES.items()}


@pytest.mark.parametrize("setup", SETUPS, ids=str)
def test_moves_and_events_have_the_fields_of_their_type(setup):
    shapes = by_tag(Move) | by_tag(Event)
    for match, events in states(*setup, 0):
        for value in [*match.legal_moves(match.turn or 0), *events, *visible_events(events, None)]:
            shape = shapes[value["type"]]
            assert shape.__required_keys__ <= value.keys() <= shape.__annotations__.keys()


def test_the_service_s_own_events_are_kept_from_the_engine():
    resigned = {"type": "resigned", "seat": 0}
    assert game_events([resigned, {"type": "bot_seated", "seat": 0, "level": "easy"}]) == [resigned]
