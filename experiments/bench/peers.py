"""OpenSpiel's games and Pgx's 2048, played at random on one core. It prints moves a second, or for the card games,
games a second.

It imports nothing of this project, so that it can run in the Python where they are installed.
"""

import os
import sys
import time
from typing import Any

SECONDS = 1.5


CARD_GAMES = {
    "kuhn": "kuhn_poker",
    "leduc": "leduc_poker",
    "goofspiel": "goofspiel(num_cards=4,points_order=random)",
}


def open_spiel(name: str) -> float:
    import pyspiel

    game = pyspiel.load_game(CARD_GAMES.get(name, name))
    bots = [pyspiel.make_uniform_random_bot(player, player) for player in range(2)]
    moves, seconds, seed = 0, 0.0, 0
    while seconds < SECONDS:
        state, seed, started = game.new_initial_state(), seed + 1, time.perf_counter()
        pyspiel.evaluate_bots(state, bots, seed)
        seconds += time.perf_counter() - started  # counting its moves is not held against it
        moves += sum(step.player >= 0 for step in state.full_history())
    return (seed if name in CARD_GAMES else moves) / seconds


def pgx(size: int = 4096) -> float:
    import jax
    import pgx

    env = pgx.make("2048")

    @jax.jit  # type: ignore[untyped-decorator]
    def step(states: Any, key: Any) -> Any:
        key, for_moves, for_tiles = jax.random.split(key, 3)
        moves = jax.random.categorical(for_moves, jax.numpy.log(states.legal_action_mask))
        return jax.vmap(env.step)(states, moves, jax.random.split(for_tiles, size)), key

    key = jax.random.PRNGKey(0)
    states, key = jax.block_until_ready(step(jax.jit(jax.vmap(env.init))(jax.random.split(key, size)), key))
    steps, started = 0, time.perf_counter()
    while time.perf_counter() - started < SECONDS:  # its finished games count as moving
        states, key = jax.block_until_ready(step(states, key))
        steps += 1
    return steps * size / (time.perf_counter() - started)


if __name__ == "__main__":
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print(pgx() if sys.argv[1] == "pgx" else open_spiel(sys.argv[1]))
