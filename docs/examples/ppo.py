"""Learns Life after Death with MaskablePPO, against seats that play at random.

pip install '.[train]' sb3-contrib
cd docs/examples
python ppo.py
deathdeck arena ppo:bot easy --game life-after-death --deals 2000
"""

from functools import cache

import gymnasium
import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

from deathdeck import State
from deathdeck.envs import life_after_death_v0

STEPS, FILE = 600_000, "ppo.zip"
torch.set_num_threads(1)  # The network is too small for more to help.


def scaled(observation):
    return np.log1p(np.array(observation, np.float32))


class OneSeat(gymnasium.Env):
    """The table as one seat meets it, since the learner knows nothing of other seats."""

    def __init__(self):
        self.table, self.me = life_after_death_v0.env(), "player_0"
        self.action_space = self.table.action_space(self.me)
        shape = self.table.observation_space(self.me)["observation"].shape
        self.observation_space = gymnasium.spaces.Box(0, 10, shape)

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.table.reset(seed)
        return self.until_my_turn()[0], {}

    def step(self, action):
        self.table.step(action)
        return self.until_my_turn()

    def until_my_turn(self):
        table = self.table
        while table.agent_selection != self.me and not table.terminations[self.me]:
            legal = table.last()[0]["action_mask"].nonzero()[0]
            table.step(legal[self.np_random.integers(len(legal))])
        self.seen, over = table.observe(self.me), table.terminations[self.me]
        return scaled(self.seen["observation"]), table.rewards[self.me], over, False, {}

    def action_masks(self):
        return self.seen["action_mask"]


@cache
def trained():
    return MaskablePPO.load(FILE)


def bot(view, events, random, budget):
    """Hidden cards change no observation, so any sampled deal gives the right one."""
    state = State.sample(view, events, random)
    mask = np.isin(range(state.action_count), state.legal_actions())
    seen = scaled(state.observation(state.turn))
    action, _ = trained().predict(seen, action_masks=mask, deterministic=True)
    return state.move(int(action))


if __name__ == "__main__":
    tables = make_vec_env(OneSeat, 32, seed=0)
    model = MaskablePPO("MlpPolicy", tables, n_steps=256, batch_size=512, n_epochs=4, seed=0)
    model.learn(STEPS).save(FILE)
