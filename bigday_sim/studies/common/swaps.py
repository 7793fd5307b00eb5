"""What a card is worth to the player who gets it. Each game is played again with the card swapped for a random other
one, just before anyone first gets it, and is finished on the same luck."""

from dataclasses import dataclass

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.luck import threefry
from bigday_sim.core.positions import Positions
from bigday_sim.core.probes import ZoneProbe
from bigday_sim.engine import loop
from bigday_sim.engine.block_runner import BlockRunner
from bigday_sim.engine.python_bots import Watch
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.stepped import SteppedPlan, reschedule
from bigday_sim.runs.summary import Summary
from bigday_sim.stats.intervals import contrast_sums, ratio_sums

NEVER, WHOLE_CHOICE = -1, 840


class Watcher:
    """Follows games a step at a time. Its arrays are (block, lane, card)."""

    def __init__(self, runner: BlockRunner, probe: ZoneProbe, cards: int) -> None:
        self._runner, self._probe, self._uses = runner, probe, probe.uses(cards).astype(np.float32)
        self._counts = probe.counts(runner.blocks["state"], cards)
        shape = (*self._counts.shape[:2], cards)
        self.step, self.source, self.takers = np.full(shape, NEVER), np.zeros(shape, int), np.zeros(shape, int)
        """Before which of its own steps a game first gave a player the card, from which zone, and a bit for each
        seat."""
        self.chosen, self.by_chance = np.zeros((2, *shape))
        """How often it was used when another card could have been, and how often it would be by chance."""
        self._steps = np.zeros(shape[:2], int)

    def take_step(self) -> None:
        runner, states = self._runner, self._runner.blocks["state"]
        moving, seats = is_moving(runner), states["games"]["seat"].copy()
        choosing = np.nonzero(moving & (states["seat"] >= 0)[:, np.newaxis])
        legal = Positions(runner.setup, states, choosing[0], choosing[1]).legal
        runner.play()
        offered, used = legal @ self._uses, self._uses[runner.blocks["event"]["values"][choosing[0], 0, choosing[1]]]
        counted = (used.any(axis=1) & (np.count_nonzero(offered, axis=1) > 1))[:, np.newaxis]
        self.chosen[choosing] += used * counted
        self.by_chance[choosing] += offered / np.maximum(offered.sum(axis=1, keepdims=True), 1) * counted
        before, self._counts = self._counts, self._probe.counts(states, self.step.shape[2])
        self._note_gains(self._counts - before, seats)
        self._steps += moving

    def _note_gains(self, change: Memory, seats: Memory) -> None:
        """In a game where no zone is a player's own, a card is had by whoever moves it."""
        owners = self._probe.owners()
        left = (change < 0) & (owners < 0)[:, np.newaxis]
        block, lane, card = where = np.nonzero(left.any(axis=2) & (self.step == NEVER))
        gained = change[block, lane, :, card] @ (owners[:, np.newaxis] == np.arange(self._runner.setup.players)) > 0
        takers = gained @ (1 << np.arange(gained.shape[1])) if owners.max() >= 0 else 1 << seats[block, lane]
        self.step[where] = np.where(takers > 0, self._steps[block, lane], NEVER)
        self.source[where], self.takers[where] = left[block, lane, :, card].argmax(axis=1), takers


def is_moving(runner: BlockRunner) -> Memory:
    return (runner.blocks["state"]["moving"] != 0) & (runner.blocks["status"] != loop.FINISHED)[:, np.newaxis]


@dataclass(frozen=True)
class SwapPlan(SteppedPlan):
    """Its sums are those of a `ForkPlan`, with how often each card is chosen."""

    cards: tuple[int, ...] = ()

    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        probe, start, size = self.rules.game.probes.zones, self.loaded(grid, watch), len(self.rules.model.cards)
        assert probe
        self.begin(start)
        runner = start.fork()
        seen = Watcher(runner, probe, size)
        while is_moving(runner).any():
            seen.take_step()
        real, for_points = self.standings(runner, grid), runner.setup.for_points
        swings, counts = np.zeros((size, 5, 5)), np.zeros((size, 6))
        for card in self.cards if sum(each.copies > 0 for each in self.rules.model.cards) > 1 else ():
            other = self.standings(self._swapped(start.fork(), probe, seen, card), grid)
            gains = real.score.astype(int) - other.score if for_points else real.share.astype(int) - other.share
            swapped, takers = (grid.from_blocks(each[..., card]) for each in (seen.step != NEVER, seen.takers))
            got = takers >> np.arange(self.players).reshape(-1, 1, 1, 1) & 1
            columns = (each for group in (got * swapped, (1 - got) * swapped) for each in (group * gains, group))
            swings[card] = contrast_sums(*(grid.by_deal(each.sum(axis=0)) for each in columns))
            counts[card] = ratio_sums(0 * (by_deal := grid.by_deal(swapped)), by_deal)
        chosen, by_chance = (
            grid.by_deal(grid.from_blocks(np.rint(WHOLE_CHOICE * each.transpose(0, 2, 1))))
            for each in (seen.chosen, seen.by_chance)
        )
        sums = {"swing": swings, "all tied": counts, "chosen": ratio_sums(chosen, by_chance)}
        if for_points:
            scores = real.score[:, grid.played].ravel()
            sums["points"] = ratio_sums(scores, np.ones(len(scores)))
        return real, Summary(sums)

    def _swapped(self, runner: BlockRunner, probe: ZoneProbe, seen: Watcher, card: int) -> BlockRunner:
        copies = np.array([each.copies * (index != card) for index, each in enumerate(self.rules.model.cards)])
        keys = runner.blocks["luck"]["key"]
        words = threefry(keys[:, 0], keys[:, 1], card, 1 << 31)[0]
        others = np.searchsorted(np.cumsum(copies), words % copies.sum(), side="right")
        states, waits = runner.blocks["state"], seen.step[..., card].copy()
        while (waits >= 0).any():
            games = np.nonzero(waits == 0)
            probe.swap(states, (games[0], games[1]), seen.source[*games, card], card, others[games])
            reschedule(runner, np.unique(games[0]).tolist())
            waits -= is_moving(runner) | (waits == 0)
            runner.play()
        runner.context["single_step"] = False
        runner.play()
        return runner
