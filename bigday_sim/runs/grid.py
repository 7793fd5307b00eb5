"""A span of games, arranged so that those with one seating lie side by side."""

from functools import cached_property

import numpy as np

from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.layout import Memory, allocate
from bigday_sim.core.game import Setup
from bigday_sim.engine import loop
from bigday_sim.engine.block_runner import plain_results
from bigday_sim.engine.blocks import Job
from bigday_sim.stats.intervals import Counts


class Grid:
    """Arrays about games have the axes (rotation, order, lap): a lap is one deal for each order.
    Arrays about players have (seat, rotation, order, lap). Cells that no game fills hold 0."""

    def __init__(self, all_orders: Memory, bots: int, span: range) -> None:
        self.span, self.bots, self.players = span, bots, all_orders.shape[1]
        first, end = span.start // self.players, -(-span.stop // self.players)
        self._step = len(all_orders)
        orders, laps = min(self._step, end - first), -(-(end - first) // self._step)
        self.shape = self.players, orders, laps
        self._first_deals = first + np.arange(orders)
        self.orders = all_orders[self._first_deals % self._step]
        rotations = np.arange(self.players)[:, np.newaxis]
        self._laps_played = -(-(-(-(span.stop - rotations) // self.players) - self._first_deals) // self._step)

    @cached_property
    def played(self) -> Memory:
        return np.arange(self.shape[2]) < self._laps_played[..., np.newaxis]

    @cached_property
    def deals(self) -> Memory:
        """(order, lap)."""
        return self._first_deals[:, np.newaxis] + self._step * np.arange(self.shape[2])

    @cached_property
    def seated(self) -> Memory:
        """(seat, rotation, order): the bot."""
        seats = np.arange(self.players)
        return self.orders.T[(seats[:, np.newaxis] + seats) % self.players]

    @cached_property
    def jobs(self) -> Memory:
        starts = np.arange(0, self.shape[2], WIDTH)
        rotation, order, block = np.nonzero(starts < self._laps_played[..., np.newaxis])
        jobs, lap = allocate(Job, len(block)), starts[block]
        jobs["first_deal"], jobs["deal_step"] = self._first_deals[order] + lap * self._step, self._step
        jobs["count"], jobs["rotation"] = (np.minimum(self._laps_played[rotation, order] - lap, WIDTH), rotation)
        jobs["column"] = np.ravel_multi_index((rotation, order, lap), self.shape)
        jobs["seating"][:, : self.players] = self.seated[:, rotation, order].T
        return jobs

    def from_blocks(self, values: Memory) -> Memory:
        """(job, ..., lane), as a runner with a block for each job holds values, to (..., rotation, order, lap)."""
        job, lane = np.nonzero(np.arange(WIDTH) < self.jobs["count"][:, np.newaxis])
        cells = np.zeros((*values.shape[1:-1], int(np.prod(self.shape))), values.dtype)
        cells[..., self.jobs["column"][job] + lane] = np.moveaxis(values[job, ..., lane], 0, -1)
        return cells.reshape(*cells.shape[:-1], *self.shape)

    def in_order(self, values: Memory) -> Memory:
        """(..., rotation, order, lap) to (game, ...)."""
        by_game = np.moveaxis(values, (-1, -2, -3), (0, 1, 2))
        return by_game.reshape(-1, *by_game.shape[3:])[: len(self.span)]

    def by_deal(self, values: Memory) -> Memory:
        """(..., rotation, order, lap) to (..., deal): totals, in no particular order."""
        totals = values.astype(np.int32).sum(axis=-3, dtype=np.int32)
        return totals.reshape(*totals.shape[:-2], -1)

    def by_place(self, values: Memory) -> Memory:
        """(seat, rotation, order, lap) to (place, order, lap): each deal's total for the bot at each place
        of its order. A bot that has several places gets it all at the first."""
        values = values.astype(np.int32)  # NumPy adds arrays of one type many times faster
        totals = values[:, 0].copy()
        for rotation in range(1, self.players):
            totals[rotation:] += values[:-rotation, rotation]
            totals[:rotation] += values[-rotation:, rotation]
        for later in range(self.players - 1, 0, -1) if self.bots < self.players else ():
            first = np.argmax(self.orders == self.orders[:, later : later + 1], axis=1)
            moved = np.flatnonzero(first < later)
            totals[first[moved], moved] += totals[later, moved]
            totals[later, moved] = 0
        return totals

    def game_sums(self, values: Memory, counted: Memory | None = None) -> Memory:
        """(..., rotation, order, lap) to (..., 6): the sums for a mean over games, or those `counted`."""
        return (self._games_by_deal if counted is None else Counts(self.by_deal(counted))).sums(self.by_deal(values))

    @cached_property
    def _games_by_deal(self) -> Counts:
        return Counts(self.by_deal(self.played))

    def bot_sums(self, values: Memory) -> Memory:
        """(seat, rotation, order, lap) to (bot, 6): the sums for each bot's mean."""
        by_bot = np.zeros((self.bots, 6))
        np.add.at(by_bot, self.orders.T, self._seats_by_place.sums(self.by_place(values)))
        return by_bot

    @cached_property
    def _seats_by_place(self) -> Counts:
        return Counts(self.by_place(np.broadcast_to(self.played, (self.players, *self.shape))))


class Results:
    """How the games of a grid ended. Scores are in the game's unit, and shares in 840ths of a win."""

    def __init__(self, grid: Grid, setup: Setup) -> None:
        self.grid, self.decisions = grid, 0
        self.memory, by_player = plain_results(setup, cells := int(np.prod(grid.shape)))
        table = self.memory[: loop.GAME_ROWS, :cells].reshape(-1, *grid.shape)
        self.rounds, self.ending, self.trace = table[loop.ROUNDS], table[loop.ENDING], table[loop.TRACE]
        by_player = by_player.reshape(-1, grid.players, *grid.shape)
        self.score, self.rank = by_player[loop.SCORE], by_player[loop.RANK]
        self.share, self.parts = by_player[loop.SHARE], by_player[loop.FIRST_PART :]
