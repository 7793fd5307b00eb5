"""Finishing every game of a runner again, on other dice. The mean of those ends is each player's chance of winning."""

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.luck import threefry
from bigday_sim.engine.block_runner import BlockRunner
from bigday_sim.runs.grid import Grid
from bigday_sim.runs.stepped import SteppedPlan


class Imaginer:
    """Ending N has the same luck from every position of a game, so that differences between positions are not noise."""

    def __init__(self, plan: SteppedPlan, runner: BlockRunner, grid: Grid, count: int) -> None:
        self._plan, self._runner, self._grid = plan, runner, grid
        first, second = np.moveaxis(runner.blocks["luck"]["key"], 1, 0)
        endings, seats = np.arange(1, count + 1, dtype=np.uint32), np.arange(plan.players + 1, dtype=np.uint32)
        words = threefry(
            first[:, np.newaxis], second[:, np.newaxis], endings.reshape(-1, 1, 1, 1), seats[:, np.newaxis]
        )
        self._luck = np.stack([words[0], words[1] | 1], axis=-2)
        """(ending, block, the dice and then each seat, word, lane)."""

    def shares(self) -> Memory:
        """(ending, seat, rotation, order, lap), in 840ths of a win."""
        found = []
        for luck in self._luck:
            fork = self._runner.fork()
            fork.blocks["luck"]["key"], fork.blocks["minds"]["stream"][:, : self._plan.players] = (
                luck[:, 0],
                luck[:, 1:],
            )
            fork.context["single_step"] = False
            fork.context["pause_phases"] = 0
            fork.play()
            found.append(self._plan.standings(fork, self._grid).share)
        return np.array(found, np.int64)
