"""A Gymnasium environment: one learner against bots."""

import warnings
from collections.abc import Sequence
from typing import Any

import gymnasium
from gymnasium import spaces

from bigday_sim.base.errors import whole_number
from bigday_sim.compiler.layout import Memory
from bigday_sim.core.copies import CopiedWhole
from bigday_sim.loading.load_rules import RulesLike, load_rules
from bigday_sim.loading.registry import BotLike, as_list, find_bot
from bigday_sim.rl import shared

Observation = dict[str, Memory]
MOST_ILLEGAL = 500
"""In a row. A learner that tries actions at random has nearly always found a legal one by then."""


class GymnasiumEnv(CopiedWhole, gymnasium.Env[Observation, Any]):
    """The reward is the learner's share of the win, at the end. With no `seat`, each game draws the seating.

    Gymnasium's own checker ignores masks, so an illegal action cannot raise. It changes nothing, warns,
    and sets `info["illegal"]`. An episode that is stuck on them is truncated.
    """

    metadata = {"render_modes": shared.RENDER_MODES, "render_fps": 1}  # noqa: RUF012 - as Gymnasium declares it

    def __init__(
        self,
        opponents: Sequence[BotLike] = (),
        *,
        seat: int | None = None,
        rules: RulesLike = None,
        game: str | None = None,
        render_mode: str | None = None,
    ) -> None:
        self._rules, self.render_mode = load_rules(rules, game), render_mode
        played = self._rules.game
        self._opponents = [
            find_bot(bot, played) for bot in as_list(opponents) or played.bots.usual[: played.usual_players - 1]
        ]
        self._fixed_seat = None if seat is None else whole_number("seat", seat, 0, len(self._opponents))
        self.observation_space = shared.observation_space(self._rules, 1 + len(self._opponents))
        self.action_space = spaces.Discrete(played.mechanics.moves)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        seats = [*self._opponents[: self._fixed_seat], None, *self._opponents[self._fixed_seat :]]
        if self._fixed_seat is None:
            seats = [[None, *self._opponents][index] for index in self.np_random.permutation(1 + len(self._opponents))]
        self._seat, self._match = seats.index(None), shared.new_match(self._rules, seats, self.np_random)
        self._illegal = 0
        if self.render_mode == "human":
            self.render()
        return shared.observe(self._match.position, self._seat), {"seat": self._seat}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        move = shared.move_for(self._match.position, action)
        if move is None:
            warnings.warn("An illegal action was ignored; choose among those in action_mask.", stacklevel=2)
        view = self._match.move(move) if move else self._match.position
        reward = shared.share_of(view, self._seat) if move else 0.0
        self._illegal = 0 if move else self._illegal + 1
        info = {"seat": self._seat, "illegal": move is None}
        if self.render_mode == "human":
            self.render()
        return shared.observe(view, self._seat), reward, view.over, self._illegal >= MOST_ILLEGAL, info

    def action_masks(self) -> Memory:
        """Under the name that maskable learners look for."""
        return shared.observe(self._match.position, self._seat)["action_mask"].astype(bool)

    def render(self) -> Any:
        return shared.render(self._match.position.seen_by(self._seat), self.render_mode)
