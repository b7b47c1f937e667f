"""Self-play and fitting. PyTorch is too large for CI, so what needs it is marked slow."""

import json
from functools import partial
from random import Random

import pytest

from deathdeck.bots.network import Network, load_network
from deathdeck_service.arena.training.piles import play_piles
from deathdeck_service.arena.training.self_play import play_deals
from deathdeck_service.arena.training.tricks import play_tricks

PLAYS = {
    "duel": partial(play_piles, "death-joker", [2]),
    "crowd": partial(play_piles, "death-joker", [3, 8]),
    "triple": partial(play_piles, "triple-death", [4]),
    "tricks": play_tricks,
}


def judged_by(network, positions):
    sums = [network.accumulate(list(position)) for position in positions]
    return [[network.evaluate(one, 0.0), network.evaluate(one, 1.0), 0.5] for one in sums]


@pytest.mark.parametrize("name", PLAYS)
def test_self_play_repeats_and_has_the_features_of_the_shipped_weights(name):
    judge = partial(judged_by, load_network(name))
    trajectories, again = (play_deals(PLAYS[name], 2, Random(1), judge, judge) for _ in range(2))
    assert trajectories == again
    assert {len(row) for trajectory in trajectories for row in trajectory.positions} == {
        len(load_network(name)._knots)
    }


@pytest.mark.slow
def test_a_seed_fixes_the_weights_and_the_engine_reads_them_as_they_were_fitted(tmp_path):
    pytest.importorskip("torch")
    from deathdeck_service.arena.training.learner import Learner
    from deathdeck_service.arena.training.model import predict_rows

    for name in ("first", "second"):
        learner = Learner(play_tricks, Random(0))
        learner.learn(2, tmp_path / name)
    assert (tmp_path / "first").read_text() == (tmp_path / "second").read_text()
    network = Network(json.loads((tmp_path / "first").read_text()))
    fitted = partial(predict_rows, learner._inputs, learner._averaged.module)
    successor = Learner(play_tricks, Random(0), (tmp_path / "first").read_text())
    positions = play_deals(play_tricks, 1, Random(1), fitted, fitted)[0].positions
    for ours, theirs in zip(judged_by(network, positions), fitted(positions), strict=True):
        assert ours[:2] == pytest.approx(theirs[:2], abs=0.005)
    inherited = predict_rows(successor._inputs, successor._layers, positions)
    assert inherited[-1][:2] == pytest.approx(fitted(positions)[-1][:2], abs=0.005)
