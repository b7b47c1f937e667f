"""The PettingZoo environments."""

import random
import re

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from deathdeck import IllegalMove, InvalidInput, State, visible_events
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


@pytest.mark.parametrize("game", MODULES)
@pytest.mark.parametrize(
    "form", [int, np.int64, np.uint16, np.asarray, lambda action: np.asarray(action, np.int16)]
)
def test_any_member_of_the_action_space_makes_its_move(game, form):
    env, state = MODULES[game].env(seats=4), State.new(game, 4, 5)
    env.reset(seed=5)
    action = form(state.legal_actions()[0])
    assert env.action_space(env.agent_selection).contains(action)
    env.step(action)
    state.apply(action)
    assert env.last()[0]["observation"].tolist() == state.observation(state.turn)
    assert state.position() != State.new(game, 4, 5).position()


def test_true_is_action_1_as_the_action_space_has_it():
    seed = next(n for n in range(99) if 1 in State.new("life-after-death", 4, n).legal_actions())
    env, state = life_after_death_v0.env(), State.new("life-after-death", 4, seed)
    env.reset(seed=seed)
    assert env.action_space(env.agent_selection).contains(True)
    env.step(True)
    state.apply(1)
    assert env.last()[0]["observation"].tolist() == state.observation(state.turn)


@pytest.mark.parametrize("action", [None, np.asarray([1, 2]), np.asarray(1.5), np.asarray(999)])
def test_what_is_outside_the_action_space_is_refused(action):
    env = death_joker_v0.env()
    env.reset(seed=5)
    with pytest.raises(InvalidInput, match="No such action"):
        env.step(action)


@pytest.mark.parametrize("game", MODULES)
@pytest.mark.parametrize("flags", ["truncations", "terminations"])
@pytest.mark.parametrize("stopped", [[0, 1, 2, 3], [0], [1], [2], [3]], ids=str)
def test_agents_that_a_wrapper_stops_are_removed_and_the_episode_ends(game, flags, stopped):
    env, removed = MODULES[game].env(seats=4), []
    env.reset(seed=5)
    getattr(env, flags).update({f"player_{seat}": True for seat in stopped})
    for agent in env.agent_iter(200):
        seen, reward, terminated, truncated, _ = env.last()
        if terminated or truncated:
            env.step(None)
            assert (agent in env.agents, reward) == (False, 0)
            removed.append(agent)
        else:
            env.step(seen["action_mask"].argmax())
    assert sorted(removed) == env.possible_agents
    env.reset(seed=5)
    assert env.last()[2:4] == (False, False)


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
