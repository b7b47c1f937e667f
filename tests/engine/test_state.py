"""`State` is the same game as `Match`, with numbers for moves."""

import copy
import hashlib
import pickle
import random

import numpy as np
import pytest

from deathdeck import IllegalMove, InvalidInput, Match, State
from deathdeck.games import GAMES
from tests.support.random_play import SETUPS


@pytest.mark.parametrize(("game", "seats", "options"), SETUPS, ids=str)
def test_it_plays_as_a_match_with_the_same_seed_does(game, seats, options):
    state, match = State.new(game, seats, 7, options), Match(game, seats, options, seed=7)
    match.deal()
    rng = random.Random(0)
    while (seat := state.turn) is not None:
        actions, moves = state.legal_actions(), match.legal_moves(seat)
        assert (seat, state.position(), state.returns()) == (
            match.turn,
            match.position(),
            [0] * seats,
        )
        assert [state.move(action) for action in actions] == moves
        assert [state.action(move) for move in moves] == actions == sorted(actions)
        place = rng.randrange(len(moves) - (moves[-1]["type"] == "lay_down"))
        state.apply(np.int64(actions[place]))
        match.play(seat, moves[place])
    points = match.last_result["points"]
    best = (min if GAMES[game].lowest_wins else max)(points)
    assert state.returns() == [(mine == best) / points.count(best) for mine in points]
    assert state.legal_actions() == []
    with pytest.raises(IllegalMove, match="deal"):
        state.apply(0)


@pytest.mark.parametrize(
    ("game", "count", "digest"),
    [
        ("death-joker", 214, "3d9a876a3d0b"),
        ("triple-death", 354, "4f5c3c30f98d"),
        ("life-after-death", 84, "abee86d5aa0d"),
    ],
)
def test_the_numbers_of_actions_and_observations_never_change(game, count, digest):
    state, rng = State.new(game, 4, 0), random.Random(0)
    told = [sorted(state.move(action).items()) for action in range(state.action_count)]
    while state.turn is not None:
        told.append(state.observation(1))
        state.apply(rng.choice(state.legal_actions()[:3]))
    assert (state.action_count, hashlib.sha256(str(told).encode()).hexdigest()[:12]) == (
        count,
        digest,
    )


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    "clone",
    [State.clone, copy.copy, copy.deepcopy, lambda state: pickle.loads(pickle.dumps(state))],
)
def test_a_clone_goes_its_own_way_and_meets_the_same_cards(game, clone):
    state = State.new(game, 4, "clone")
    before, twin, made = state.position(), clone(state), []
    while twin.turn is not None:
        made.append(twin.legal_actions()[0])
        twin.apply(made[-1])
    assert state.position() == before
    for action in made:
        state.apply(action)
    assert state.position() == twin.position()


def test_a_refusal_names_its_cause_and_changes_nothing():
    state = State.new("death-joker", 2, 0)
    before = state.position()
    state.legal_actions().append(state.action({"type": "knock"}))
    with pytest.raises(IllegalMove) as refusal:
        state.apply(state.action({"type": "knock"}))
    assert refusal.value.rule == "D14"
    for action in (-1, 214, True, "3", None):
        with pytest.raises(InvalidInput, match="they are 0 to 213"):
            state.apply(action)
    for move in ({"type": "discard", "card": "7H"}, {"type": "play", "card": "7H", "pile": 3}):
        with pytest.raises(InvalidInput, match="no such move"):
            state.action(move)
    assert state.position() == before


def test_only_a_seat_s_view_of_a_deal_can_be_sampled():
    match = Match("death-joker", seed=0)
    waiting = match.view(0)
    match.deal()
    for view in (waiting, match.view()):
        with pytest.raises(InvalidInput, match="a seat's view"):
            State.sample(view, [], random.Random(0))
