"""Finishes a position many times, to estimate who will win from it."""

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.bot import Bot
from bigday_sim.core.view import Move, View
from bigday_sim.engine import loop
from bigday_sim.engine.block_runner import BlockRunner, plain_jobs, plain_results
from bigday_sim.engine.python_bots import Watch


def endings(
    view: View, bot: Bot, seed: int, count: int, watch: Watch, move: Move | None = None, of: int = loop.SHARE
) -> Memory:
    """(seat, playout): 840ths of a win, or another row of the results, with `bot` in every seat. Playout N of a seed
    has the same dice from any position, so moves can be compared on equal luck.

    A first `move` is judged on what its player can see: each playout makes up the secrets anew."""
    has_secrets = move and view.game_setup.game.mechanics.hide
    view = view.seen_by(view.to_move or 0) if has_secrets else view.after(move) if move else view
    if view.over:
        shares = [loop.WHOLE_WIN // len(view.winners) if seat in view.winners else 0 for seat in range(view.players)]
        ends = shares if of == loop.SHARE else view.block_outcome["score"][0, : view.players, view.block_lane]
        return np.tile(np.array(ends)[:, np.newaxis], count)
    runner = BlockRunner(view.game_setup, [bot], seed, watch)
    results, by_player = plain_results(view.game_setup, count)
    runner.start_from(view, move.id if move and has_secrets else None)
    runner.load(plain_jobs(count), 1, results)
    runner.play()
    return by_player[of]
