"""Who sits where.

Deal D uses order D modulo the number of orders, and is played once in each rotation of it: game
`D * players + R` has the bot at place `(seat + R) % players` of the order in each seat. Orders cover
every table and, because a draft depends on who is upstream, every way round it.
"""

from functools import lru_cache
from itertools import combinations, permutations
from math import comb

import numpy as np

from bigday_sim.base.errors import InputError
from bigday_sim.compiler.layout import Memory
from bigday_sim.core.luck import FOR_SEATING, LOW_32, threefry

MAX_BOTS = 32
MAX_ORDERS = 250_000


@lru_cache(maxsize=8)
def seating_orders(bots: int, players: int, seed: int) -> Memory:
    """(orders, players) of indices into the line-up. Each table comes up once before any comes twice."""
    if bots > MAX_BOTS or comb(bots, players) > MAX_ORDERS:
        raise InputError(
            f"A league may have {MAX_BOTS} bots and {MAX_ORDERS:,} different tables, and this has {bots} bots "
            f"and {comb(bots, players):,} tables; name fewer bots, or lower --players."
        )
    each, extra = divmod(players, bots)
    tables = np.array([[*range(bots)] * each + [*more] for more in combinations(range(bots), extra)], np.int16)
    ways = np.array([(0, *rest) for rest in permutations(range(1, players))])
    # Shuffled, so that a run which ends part of the way through is still a fair sample.
    tables, ways = tables[_shuffled(len(tables), seed, 0)], ways[_shuffled(len(ways), seed, 1)]
    laps, rows = np.divmod(np.arange(len(tables) * min(len(ways), MAX_ORDERS // len(tables))), len(tables))
    return np.take_along_axis(tables[rows], ways[(laps + rows) % len(ways)], axis=1)


def seating_of(game: int, orders: Memory) -> list[int]:
    deal, rotation = divmod(game, orders.shape[1])
    return np.roll(orders[deal % len(orders)], -rotation).tolist()


def _shuffled(count: int, seed: int, purpose: int) -> Memory:
    key = threefry(seed & LOW_32, seed >> 32, purpose, FOR_SEATING)
    return np.argsort(threefry(*key, np.arange(count, dtype=np.uint32), 0)[0], kind="stable")
