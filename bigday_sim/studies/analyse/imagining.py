"""Finishing games again, on other dice. The mean of those ends is what each player can expect."""

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.luck import threefry
from bigday_sim.engine.stepping import Stepper
from bigday_sim.runs.grid import Grid
from bigday_sim.sampling.stepped import SteppedPlan


def imagined_ends(plan: SteppedPlan, games: Stepper, grid: Grid, count: int) -> Memory:
    """(ending, seat, rotation, order, lap), in 840ths of a win, or for a solitaire the score. Ending N has the same
    luck from every position of a game, so that differences between positions are not noise."""
    first_key, second_key = games.luck[:, :1], games.luck[:, 1:]
    users = np.arange(plan.players + 1, dtype=np.uint32)[:, np.newaxis]  # the dice, and then each seat's bot
    ends = []
    for ending in range(1, count + 1):
        first, second = threefry(first_key, second_key, np.uint32(ending), users)
        luck, copy = np.stack([first, second | 1], axis=-2), games.fork()
        copy.change_luck(keys=luck[:, 0], streams=luck[:, 1:])
        copy.finish()
        results = plan.standings(copy, grid)
        ends.append(results.share if plan.players > 1 else results.score)
    return np.array(ends, np.int64)
