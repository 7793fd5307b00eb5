"""Finishes a position many times, to estimate who will win from it."""

import numpy as np

from bigday_sim.core.bot import Bot
from bigday_sim.core.layout import Memory, address
from bigday_sim.core.view import View
from bigday_sim.engine import loop
from bigday_sim.engine.adapters import Watch
from bigday_sim.engine.pool import Pool, plain_jobs, plain_results


def final_shares(view: View, bot: Bot, seed: int, count: int, watch: Watch) -> Memory:
    """(seat, playout), in 840ths of a win, with `bot` in every seat. Playout N of a seed has the same
    dice from any position, so moves can be compared on equal luck."""
    if view.over:
        shares = [loop.WHOLE_WIN // len(view.winners) * (seat in view.winners) for seat in range(view.players)]
        return np.tile(np.array(shares)[:, np.newaxis], count)
    pool = Pool(view._setup, [bot], seed, watch)
    results, by_player = plain_results(view._setup, count)
    pool.room["origin"], pool.room["origin_lane"] = address(view._state), view._lane
    pool.load(plain_jobs(count), 1, results)
    pool.play()
    return by_player[loop.SHARE]
