"""What a tournament with more bots than seats keeps besides: who finished ahead of whom."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.luck import scramble
from bigday_sim.engine.python_bots import Watch
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.plan import Plan
from bigday_sim.runs.summary import Summary, counted
from bigday_sim.stats.intervals import ratio_sums
from bigday_sim.stats.ratings import GROUPS


@dataclass(frozen=True)
class LeaguePlan(Plan):
    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        results, summary = super().summarise(grid, watch)
        places = np.arange(self.players)
        ranks = results.rank[(places[:, np.newaxis] - places) % self.players, places]  # by place, not seat
        summary.sums["head_to_head"] = _head_to_head(grid, ranks)
        summary.sums["chosen"], summary.counts["fields"] = _choices(grid, ranks)
        return results, summary


def _head_to_head(grid: Grid, ranks: Memory) -> Memory:
    """(bot, rival, 6), in half games ahead."""
    sums, games = np.zeros((grid.bots, grid.bots, 6)), grid.played.sum(axis=0)
    for mine, theirs in permutations(range(grid.players), 2):
        halves = (np.sign(ranks[theirs] - ranks[mine]) + 1) * grid.played
        np.add.at(sums, (grid.orders[:, mine], grid.orders[:, theirs]), ratio_sums(halves.sum(axis=0), games))
    return sums


def _choices(grid: Grid, ranks: Memory) -> tuple[Memory, Memory]:
    """A finishing order is a series of choices, each of the best of those left. For each group of deals:
    how often each bot was chosen, and how often each field (a bit for each bot) was chosen from."""
    groups = np.broadcast_to(scramble(grid.deals.astype(np.uint32)) % GROUPS, grid.shape).astype(np.int64)
    bots = np.broadcast_to(grid.orders.T[:, np.newaxis, :, np.newaxis], ranks.shape).astype(np.int64)
    bits, last = 1 << bots[:, :1, :, :1], ranks.max(axis=0)
    chosen, keys = np.zeros(GROUPS * grid.bots), []
    for rank, bot in zip(ranks, bots, strict=True):
        beat_someone = rank < last
        keys.append((groups << 32 | ((ranks >= rank) * bits).sum(axis=0))[beat_someone])
        chosen += np.bincount((groups * grid.bots + bot)[beat_someone], minlength=len(chosen))
    fields = np.concatenate(keys)
    return chosen.reshape(GROUPS, grid.bots), counted(fields, np.ones(len(fields)))
