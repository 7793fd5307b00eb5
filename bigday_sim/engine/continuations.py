"""Finishes a position many times, to estimate who will win from it."""

import numpy as np

from bigday_sim.compiler.layout import Memory, address
from bigday_sim.core.bot import Bot
from bigday_sim.core.view import View
from bigday_sim.engine import loop
from bigday_sim.engine.block_runner import BlockRunner, plain_jobs, plain_results
from bigday_sim.engine.python_bots import Watch


def final_shares(view: View, bot: Bot, seed: int, count: int, watch: Watch) -> Memory:
    """(seat, playout), in 840ths of a win, with `bot` in every seat. Playout N of a seed has the same
    dice from any position, so moves can be compared on equal luck."""
    if view.over:
        shares = [loop.WHOLE_WIN // len(view.winners) * (seat in view.winners) for seat in range(view.players)]
        return np.tile(np.array(shares)[:, np.newaxis], count)
    runner = BlockRunner(view.game_setup, [bot], seed, watch)
    results, by_player = plain_results(view.game_setup, count)
    runner.context["origin"], runner.context["origin_lane"] = address(view.block_state), view.block_lane
    runner.load(plain_jobs(count), 1, results)
    runner.play()
    return by_player[loop.SHARE]
