"""What both environments share: a match, and how it looks from a seat."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from bigday_sim.base.errors import InputError
from bigday_sim.compiler.layout import Memory
from bigday_sim.core.bot import Bot
from bigday_sim.core.positions import Positions
from bigday_sim.core.view import Move, View
from bigday_sim.records.match import Match
from bigday_sim.rules.document import Rules

RENDER_MODES = ["ansi", "human"]
LARGEST_FEATURE = 2.0**31


def observe(view: View, seat: int) -> dict[str, Memory]:
    view = view.seen_by(seat)
    positions = Positions(view.game_setup, view.block_state, np.zeros(1, int), np.array([view.block_lane]), viewer=seat)
    mask = positions.legal[0] & (view.to_move == seat)
    return {"observation": positions.features[0], "action_mask": mask.astype(np.int8)}


def observation_space(rules: Rules, players: int) -> "spaces.Space[Any]":
    sample = observe(Match(rules, [None] * players, 0).play_on(), 0)
    features = spaces.Box(-LARGEST_FEATURE, LARGEST_FEATURE, sample["observation"].shape, np.float32)
    return spaces.Dict(observation=features, action_mask=spaces.Box(0, 1, sample["action_mask"].shape, np.int8))


def new_match(rules: Rules, seats: Sequence[Bot | None], rng: np.random.Generator) -> Match:
    """A deal in which the caller has no move at all is skipped."""
    for _ in range(1000):
        match = Match(rules, seats, int(rng.integers(2**63)))
        if not match.play_on().over:
            return match
    raise InputError("With these rules and bots, games end before the learner has a move.")


def move_for(view: View, action: Any) -> Move | None:
    return next((move for move in view.moves if move.id == action), None)


def share_of(view: View, seat: int) -> float:
    """Of the win, or the final score where points are the aim."""
    if view.game_setup.for_points:
        return float(view.scores[seat]) if view.over else 0.0
    return 1 / len(view.winners) if seat in view.winners else 0.0


def render(view: View, mode: str | None) -> str | None:
    if mode == "human":
        print(view)
    return str(view) if mode == "ansi" else None
