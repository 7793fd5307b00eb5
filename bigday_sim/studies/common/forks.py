"""What a card causes. At each resolution the game is forked, the card is voided in the copy, and both
are finished on the same dice and cards."""

from dataclasses import dataclass

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.probes import CardProbe, Resolution
from bigday_sim.engine import loop
from bigday_sim.engine.block_runner import BlockRunner
from bigday_sim.engine.python_bots import Watch
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.plan import Plan
from bigday_sim.runs.summary import Summary
from bigday_sim.stats.intervals import contrast_sums, ratio_sums


@dataclass(frozen=True)
class ForkPlan(Plan):
    """It also notes who leads as each round ends, for the half-time leader."""

    cards: tuple[int, ...] = ()
    """Those to fork at, by index."""

    @property
    def most_in_a_chunk(self) -> int:
        return 4096

    def prepare(self) -> None:
        super().prepare()
        self.runner(Watch()).compile(standings=True)

    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        probe, runner = self.rules.game.cards, self.runner(watch)
        assert probe
        runner.load(grid.jobs, self.players)
        runner.pause_before(probe.phases)
        leaders, totals = [], ForkTotals(grid, len(self.rules.model.cards))
        runner.play()
        while (runner.blocks["status"] == loop.PAUSED).any():
            leaders.append(self._standings(runner, grid).share.copy())
            if self.cards:
                for due in self._resolutions(runner, probe):
                    self._fork(runner, probe, due, totals)
            runner.play()
        real = self._standings(runner, grid)
        return real, Summary({"half-time": _half_time(real, leaders), **totals.sums(real)})

    def _standings(self, runner: BlockRunner, grid: Grid) -> Results:
        results = self.empty_results(grid)
        runner.record_standings(results.memory)
        return results

    def _resolutions(self, runner: BlockRunner, probe: CardProbe) -> list[Resolution]:
        """Found by taking the step in a copy."""
        trial = runner.fork()
        trial.context["single_step"] = True
        probe.forget(trial.blocks["state"])
        trial.play()
        return list(probe.resolutions(runner.blocks["state"], trial.blocks["state"], self.rules.model))

    def _fork(self, runner: BlockRunner, probe: CardProbe, due: Resolution, totals: "ForkTotals") -> None:
        if not (forked := due.resolved & np.isin(due.card, self.cards)).any():
            return
        fork, grid = runner.fork(), totals.grid
        states = fork.blocks["state"]
        states["live"] = states["moving"] = forked
        probe.void(states, due.slot)
        fork.pause_before([])
        fork.play()
        groups = np.stack([due.winners, due.losers], axis=1)
        games, card, tied, members = map(grid.from_blocks, (forked, due.card, due.all_tied, groups))
        totals.add(games, card, tied, members, self._standings(fork, grid).share)


class ForkTotals:
    """By card and game. The real game's end is not known yet, so it keeps who was in each group."""

    def __init__(self, grid: Grid, cards: int) -> None:
        self.grid, games = grid, int(np.prod(grid.shape))
        self._resolved, self._tied = np.zeros((2, cards, games), np.int16)
        self._members = np.zeros((2, grid.players, cards, games), np.int16)
        self._voided_shares = np.zeros((2, cards, games), np.int32)

    def add(self, forked: Memory, card: Memory, tied: Memory, groups: Memory, voided_shares: Memory) -> None:
        """`groups` is (2, seat, ...): the card's winners, and its losers."""
        games = np.flatnonzero(forked)
        cards, members = card.ravel()[games], groups.reshape(2, self.grid.players, -1)[..., games]
        self._resolved[cards, games] += 1
        self._tied[cards, games] += tied.ravel()[games]
        self._members[..., cards, games] += members
        shares = voided_shares.reshape(self.grid.players, -1)[:, games]
        self._voided_shares[:, cards, games] += (members * shares).sum(axis=1)

    def sums(self, real: Results) -> dict[str, Memory]:
        def by_deal(values: Memory) -> Memory:
            return (
                values.reshape(*values.shape[:-1], *self.grid.shape)
                .sum(axis=-3, dtype=np.int64)
                .reshape(*values.shape[:-1], deals)
            )

        deals = self.grid.shape[1] * self.grid.shape[2]
        real_shares = (self._members * real.share.reshape(self.grid.players, 1, -1).astype(np.int32)).sum(axis=1)
        gains, sizes = by_deal(real_shares - self._voided_shares), by_deal(self._members.sum(axis=1))
        return {
            "swing": contrast_sums(gains[0], sizes[0], gains[1], sizes[1]),
            "all tied": ratio_sums(by_deal(self._tied), by_deal(self._resolved)),
        }


def _half_time(real: Results, leaders: list[Memory]) -> Memory:
    """The final share of whoever led after half of a game's rounds. Games of one round have no half-time."""
    won, counted = np.zeros(real.rounds.shape, np.int64), real.rounds >= 2
    for number, leading in enumerate(leaders, 1):
        won += (real.rounds // 2 == number) * (leading.astype(np.int64) * real.share).sum(axis=0) // loop.WHOLE_WIN
    return real.grid.game_sums(won, counted)
