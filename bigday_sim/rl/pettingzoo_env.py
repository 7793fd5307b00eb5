"""A PettingZoo environment, in which every seat is an agent."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from bigday_sim.base.errors import InputError
from bigday_sim.compiler.layout import Memory
from bigday_sim.core.copies import CopiedWhole
from bigday_sim.loading.load_rules import RulesLike, load_rules
from bigday_sim.rl import shared


class PettingZooEnv(CopiedWhole, AECEnv):  # type: ignore[misc]
    """An agent's reward is its share of the win, at the end. An illegal action raises InputError."""

    metadata: ClassVar = {"name": "bigday_sim_v0", "render_modes": shared.RENDER_MODES, "is_parallelizable": False}

    def __init__(
        self,
        players: int | None = None,
        *,
        rules: RulesLike = None,
        game: str | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self._rules, self.render_mode, self._rng = (load_rules(rules, game), render_mode, np.random.default_rng())
        count = self._rules.for_players(players or self._rules.game.usual_players).players
        self.possible_agents = [f"player_{seat}" for seat in range(count)]
        self.observation_spaces = {
            agent: shared.observation_space(self._rules, count) for agent in self.possible_agents
        }
        self.action_spaces = {
            agent: spaces.Discrete(self._rules.game.mechanics.moves) for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> "spaces.Space[Any]":
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[Any]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._rng = self._rng if seed is None else np.random.default_rng(seed)
        self._match = shared.new_match(self._rules, [None] * len(self.possible_agents), self._rng)
        self.agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False))
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.possible_agents[self._match.position.to_move or 0]
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Memory]:
        return shared.observe(self._match.position, self.possible_agents.index(agent))

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if (move := shared.move_for(self._match.position, action)) is None:
            raise InputError(f"Action {action} is illegal for {self.agent_selection}; see its action_mask.")
        view = self._match.move(move)
        self.rewards = {agent: shared.share_of(view, seat) for seat, agent in enumerate(self.agents)}
        self.terminations = dict.fromkeys(self.agents, view.over)
        self.agent_selection = self.possible_agents[view.to_move or 0]
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        view = self._match.position.seen_by(self.possible_agents.index(self.agent_selection))
        return shared.render(view, self.render_mode)

    def close(self) -> None:
        """It holds nothing to release."""
