"""The PettingZoo environments."""

import random
import re

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from deathdeck import IllegalMove, State, visible_events
from deathdeck.envs import death_joker_v0, life_after_death_v0, triple_death_v0
from tests.support.random_play import SETUPS, states
from tests.support.servers import ROOT

MODULES = {
    "death-joker": death_joker_v0,
    "triple-death": triple_death_v0,
    "life-after-death": life_after_death_v0,
}


# PettingZoo gives these for every observation with a mask, except in its own games.
@pytest.mark.filterwarnings("ignore:Observation is not", "ignore:Observation space for each")
@pytest.mark.parametrize(
    ("game", "seats", "options"),
    [*(("death-joker", seats, None) for seats in range(2, 9)), *SETUPS[-9:]],
    ids=str,
)
def test_pettingzoo_s_own_tests_pass(game, seats, options):
    api_test(MODULES[game].env(seats=seats, options=options), 200)
    seed_test(lambda: MODULES[game].env(seats=seats, options=options), 50)


@pytest.mark.parametrize("game", MODULES)
def test_an_episode_is_a_state_s_deal_and_pays_only_at_its_end(game):
    env, state = MODULES[game].env(seats=4, render_mode="ansi"), State.new(game, 4, 5)
    env.reset(seed=5)
    rng, paid = random.Random(0), {}
    for agent in env.agent_iter():
        seen, paid[agent], over, _, _ = env.last()
        if over:
            env.step(None)
            continue
        assert (agent, paid[agent]) == (f"player_{state.turn}", 0)
        assert seen["observation"].tolist() == state.observation(state.turn)
        assert seen["action_mask"].nonzero()[0].tolist() == state.legal_actions()
        assert not env.observe(f"player_{(state.turn + 1) % 4}")["action_mask"].any()
        assert f"> {agent}: {' '.join(state.position()['hands'][state.turn])}" in env.render()
        with pytest.raises(IllegalMove):
            env.step(np.argmin(seen["action_mask"]))
        action = rng.choice(state.legal_actions())
        env.step(action)
        state.apply(action)
    assert [paid[agent] for agent in env.possible_agents] == state.returns()
    assert sum(paid.values()) == pytest.approx(1)


@pytest.mark.parametrize("setup", SETUPS[::2], ids=str)
def test_hidden_cards_change_no_observation(setup):
    """A sampled deal is made from the view alone, and so holds other hidden cards."""
    game, seats, options = setup
    env, rng, events, differed = MODULES[game].env(seats, options), random.Random(0), [], 0
    env.reset(seed=4)
    real, action = State.new(game, seats, 4, options), None
    for match, news in states(*setup, 4, lambda match, _: (match.turn, real.move(action))):  # noqa: B023
        events += news
        if match.turn is None:
            break
        seat = rng.randrange(seats)
        twin = State.sample(match.view(seat), visible_events(events, seat), rng)
        assert env.observe(f"player_{seat}")["observation"].tolist() == twin.observation(seat)
        differed += twin.position()["hands"] != real.position()["hands"]
        action = rng.choice(real.legal_actions()[:3])
        env.step(action)
        real.apply(action)
    assert differed > 5


@pytest.mark.parametrize(
    ("game", "heading", "facts"),
    [
        ("triple-death", "Joker games", {"piles": 5, "seats": 4}),
        ("life-after-death", "Life after Death", {}),
    ],
)
def test_the_guide_accounts_for_every_number(game, heading, facts):
    table = (
        (ROOT / "docs/training.md").read_text().split(f"| In {'the ' * bool(facts)}{heading}")[1]
    )
    sizes = re.findall(r"^\| [^|]+\| (\d+)(?: × (\w+))? \|", table.partition("\n\n")[0], re.M)
    total = sum((int(size) * int(facts.get(times, times or 1)) for size, times in sizes))
    assert total == len(State.new(game, 4, 0).observation(0))
