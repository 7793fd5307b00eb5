"""A PettingZoo environment, in which every seat is an agent."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from bigday_sim.adapters import table
from bigday_sim.core.errors import InputError
from bigday_sim.core.layout import Memory
from bigday_sim.engine.rules import RulesLike, load_rules


class PettingZooEnv(AECEnv):  # type: ignore[misc]
    """An agent's reward is its share of the win, at the end. An illegal action raises InputError."""

    metadata: ClassVar = {"name": "bigday_sim_v0", "render_modes": table.RENDER_MODES, "is_parallelizable": False}

    def __init__(
        self,
        players: int | None = None,
        *,
        rules: RulesLike = None,
        game: str | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self._rules, self.render_mode, self._rng = (load_rules(rules, game), render_mode, np.random.default_rng(0))
        count = self._rules.for_players(players or self._rules.game.usual_players).players
        self.possible_agents = [f"player_{seat}" for seat in range(count)]
        self.observation_spaces = {agent: table.observation_space(self._rules, count) for agent in self.possible_agents}
        self.action_spaces = {
            agent: spaces.Discrete(self._rules.game.mechanics.moves) for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> "spaces.Space[Any]":
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[Any]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._rng = self._rng if seed is None else np.random.default_rng(seed)
        self._match = table.new_match(self._rules, [None] * len(self.possible_agents), self._rng)
        self.agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False))
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.possible_agents[self._match.position.to_move or 0]

    def observe(self, agent: str) -> dict[str, Memory]:
        return table.observe(self._match.position, self.possible_agents.index(agent))

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if (move := table.move_for(self._match.position, action)) is None:
            raise InputError(f"Action {action} is illegal for {self.agent_selection}; see its action_mask.")
        view = self._match.move(move)
        self.rewards = {agent: table.share_of(view, seat) for seat, agent in enumerate(self.agents)}
        self.terminations = dict.fromkeys(self.agents, view.over)
        self.agent_selection = self.possible_agents[view.to_move or 0]
        self._accumulate_rewards()

    def render(self) -> str | None:
        return table.render(self._match.position, self.render_mode)

    def close(self) -> None:
        """It holds nothing to release."""
