"""An episode is one deal of a `State`."""

from struct import pack
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import logger, spaces
from gymnasium.utils import seeding
from numpy.typing import NDArray
from pettingzoo import AECEnv

from deathdeck.envs.text import as_text
from deathdeck.state import State
from deathdeck.types import Options
from deathdeck.validation import read_choice

Observation = dict[str, NDArray[Any]]
_MAX_OBSERVED = 10_000
"""The bound of an observation's numbers. Nine tricks with the largest bonus come nearest."""


class DealEnv(AECEnv[str, Observation, SupportsIndex | None]):
    def __init__(
        self, game: str, seats: int, options: Options | None, render_mode: str | None
    ) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        modes, name = ["ansi", "human"], f"{game.replace('-', '_')}_v0"
        self.metadata = {"name": name, "render_modes": modes, "is_parallelizable": False}
        self.render_mode = render_mode and read_choice(render_mode, "/render_mode", modes)
        self._game, self._options = game, options
        self._random: np.random.Generator | None = None
        self._state = State.new(game, seats, 0, options)
        self.possible_agents = [f"player_{seat}" for seat in range(self._state.seats)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        size, self._actions = len(self._state.observation(0)), self._state.action_count
        self._layout = f"{size}h"
        self.action_spaces: dict[str, Any] = {
            agent: spaces.Discrete(self._actions) for agent in self._seats
        }
        self.observation_spaces: dict[str, Any] = {
            agent: spaces.Dict(
                observation=spaces.Box(0, _MAX_OBSERVED, (size,), np.int16),
                action_mask=spaces.Box(0, 1, (self._actions,), np.int8),
            )
            for agent in self._seats
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal again. A seed gives the cards of `State.new`, and fixes those of later resets."""
        if seed is not None or self._random is None:
            self._random, _ = seeding.np_random(None if seed is None else int(seed))
        cards = int(self._random.integers(2**63)) if seed is None else seed
        self._state = State.new(self._game, len(self._seats), cards, self._options)
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self.infos = {agent: {} for agent in self.agents}
        self._advance()

    def step(self, action: SupportsIndex | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            # A wrapper may have stopped only this agent, but a deal needs all of its seats.
            self.truncations.update({a: True for a in self.agents if not self.terminations[a]})
            self._was_dead_step(action)
            return
        if isinstance(action, bool):  # `Discrete` contains True and False, which `State` refuses.
            action = int(action)
        self._state.apply(-1 if action is None else action)
        self._advance()

    def _advance(self) -> None:
        turn = self._state.turn
        if turn is None:
            self.rewards = dict(zip(self.agents, self._state.returns(), strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        else:
            self.agent_selection = self.agents[turn]
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Observation:
        state, seat, mask = self._state, self._seats[agent], bytearray(self._actions)
        if seat == state.turn:
            for action in state.legal_actions():
                mask[action] = 1
        # NumPy would take twice as long to read the list itself.
        seen = bytearray(pack(self._layout, *state.observation(seat)))
        return {
            "observation": np.frombuffer(seen, np.int16),
            "action_mask": np.frombuffer(mask, np.int8),
        }

    def render(self) -> str | None:
        if self.render_mode is None:
            logger.warn("Nothing is rendered without a render_mode.")
            return None
        text = as_text(self._state, self.possible_agents)
        if self.render_mode == "ansi":
            return text
        print(text)
        return None

    def close(self) -> None:
        """Do nothing, since there is nothing to release."""
