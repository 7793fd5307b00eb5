"""Optimal two-player Pig, by value iteration (Neller and Presser, 2004)."""

from functools import cache
from typing import Any

import numpy as np

from bigday_sim import numpy_bot


@cache
def solved(goal: int) -> tuple[Any, Any]:
    """By (my points, the rival's, those at stake): the chance of winning, and whether to hold."""
    mine, theirs, stake = np.ogrid[:goal, :goal, : goal + 6]
    chance, change = np.zeros((goal, goal, goal + 6)), 1.0
    wins = np.broadcast_to(mine + stake >= goal, chance.shape)
    while change > 1e-7:
        before = chance[..., 0].copy()
        hold = np.where(wins, 1, 1 - before[theirs, np.minimum(mine + stake, goal - 1)])
        chance[:] = hold
        for at in range(goal - 1, -1, -1):
            roll = (1 - before.T + chance[..., at + 2 : at + 7].sum(axis=2)) / 6
            chance[..., at] = np.maximum(roll, hold[..., at]) if at else roll
        change = np.abs(chance[..., 0] - before).max()
    return chance, (hold >= chance) & (stake > 0)


@numpy_bot
def optimal(positions: Any, rng: Any) -> Any:
    rows, holds = np.arange(len(positions)), solved(positions.rules.options.goal)[1]
    return holds[
        positions.banked[rows, positions.seat], positions.banked[rows, 1 - positions.seat], positions.at_stake
    ].astype(int)
