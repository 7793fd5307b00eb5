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
from bigday_sim.runs.stepped import SteppedPlan
from bigday_sim.runs.summary import Summary
from bigday_sim.stats.intervals import contrast_sums, ratio_sums


@dataclass(frozen=True)
class ForkPlan(SteppedPlan):
    """It also notes who leads as each round ends, for the half-time leader."""

    cards: tuple[int, ...] = ()
    """Those to fork at, by index."""
    needed_sums = ("rewarded",)

    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        probe, runner = self.rules.game.probes.cards, self.loaded(grid, watch)
        assert probe
        runner.context["pause_phases"] = sum(1 << phase for phase in probe.phases)
        leaders, totals = [], ForkTotals(grid, len(self.rules.model.cards))
        runner.play()
        while (runner.blocks["status"] == loop.PAUSED).any():
            leaders.append(self.standings(runner, grid).share.copy())
            if self.cards:
                for due in self._resolutions(runner, probe):
                    self._fork(runner, probe, due, totals)
            runner.play()
        real = self.standings(runner, grid)
        return real, Summary({"half-time": _half_time(real, leaders), **totals.sums(real)})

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
        probe.void(states, due.card)
        fork.context["pause_phases"] = 0
        fork.play()
        groups = np.stack([due.winners, due.losers], axis=1)
        games, card, tied, rewarded, members = map(
            grid.from_blocks, (forked, due.card, due.all_tied, due.rewarded, groups)
        )
        totals.add(games, card, tied, rewarded, members, self.standings(fork, grid).share)


class ForkTotals:
    """A row for each resolution. The real game's end is not known yet, so it keeps who was in each group."""

    def __init__(self, grid: Grid, cards: int) -> None:
        self.grid, self._cards = grid, cards
        self._rows: list[tuple[Memory, ...]] = []

    def add(self, forked: Memory, card: Memory, tied: Memory, rewarded: Memory, groups: Memory, voided: Memory) -> None:
        """`groups` is (2, seat, ...): the card's winners, and its losers. `voided` is the shares in the copy."""
        games, seats = np.flatnonzero(forked), self.grid.players
        by_seat = groups.reshape(2, seats, -1)[..., games], voided.reshape(seats, -1)[:, games]
        self._rows.append((games, *(each.ravel()[games] for each in (card, tied, rewarded)), *by_seat))

    def sums(self, real: Results) -> dict[str, Memory]:
        seats, deals = self.grid.players, self.grid.shape[1] * self.grid.shape[2]
        nothing = *np.zeros((4, 0), np.intp), np.zeros((2, seats, 0), bool), np.zeros((seats, 0), np.int16)
        games, cards, tied, rewarded, members, voided = (
            np.concatenate(each, -1) for each in zip(nothing, *self._rows, strict=True)
        )
        gains = (members * (real.share.reshape(seats, -1)[:, games].astype(np.int32) - voided)).sum(axis=1)
        # Only the deals in which a card came up count towards it, so a large deck costs no more than a small one.
        cells, places = np.unique(cards * deals + games % deals, return_inverse=True)
        columns = (
            np.ones(len(games)),
            tied,
            rewarded,
            gains[0],
            members[0].sum(axis=0),
            gains[1],
            members[1].sum(axis=0),
        )
        totals = np.array([np.bincount(places, column, len(cells)) for column in columns])
        by_card = np.split(totals, np.searchsorted(cells, deals * np.arange(1, self._cards)), axis=1)[: self._cards]
        return {
            "swing": np.array([contrast_sums(*each[3:]) for each in by_card]).reshape(-1, 5, 5),
            "all tied": np.array([ratio_sums(each[1], each[0]) for each in by_card]).reshape(-1, 6),
            "rewarded": np.array([ratio_sums(each[2], seats * each[0]) for each in by_card]).reshape(-1, 6),
        }


def _half_time(real: Results, leaders: list[Memory]) -> Memory:
    """The final share of whoever led after half of a game's rounds. Games of one round have no half-time."""
    won, counted = np.zeros(real.rounds.shape, np.int64), real.rounds >= 2
    for number, leading in enumerate(leaders, 1):
        won += (real.rounds // 2 == number) * (leading.astype(np.int64) * real.share).sum(axis=0) // loop.WHOLE_WIN
    return real.grid.game_sums(won, counted)
