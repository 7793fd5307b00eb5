"""Judging the characters of a game in which each player is dealt one."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bigday_sim.engine.python_bots import Watch
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.plan import Plan
from bigday_sim.stats.intervals import SHARE_UNIT
from bigday_sim.runs.summary import Summary
from bigday_sim.stats import intervals
from bigday_sim.stats.intervals import ALPHA, Estimate
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.balance.findings import Component, Findings, Flag, Part
from bigday_sim.studies.balance.flags import TOO_STRONG, TOO_WEAK, above

TIERS = {"S": 0.58, "A": 0.52, "B": 0.48, "C": 0.42, "D": 0.0}
"""The least win rate for each."""


@dataclass(frozen=True)
class RosterPlan(Plan):
    @property
    def most_in_a_chunk(self) -> int:
        return 2048

    def prepare(self) -> None:
        super().prepare()
        self.runner(Watch()).compile(standings=True)

    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        roster, runner, results = self.rules.game.probes.roster, self.runner(watch), self.empty_results(grid)
        assert roster
        runner.load(grid.jobs, self.players)
        runner.play()
        runner.record_standings(results.memory)
        size = len(roster.names(self.rules.model))
        dealt = grid.from_blocks(roster.dealt(runner.blocks["state"]))[:2, 0].reshape(2, -1)  # by (seat, deal)
        sums = intervals.ratio_sums(grid.by_deal(results.share)[..., None], grid.by_deal(grid.played)[:, None])
        matchups = np.zeros((size, size, 6))
        np.add.at(matchups, (dealt, dealt[::-1]), sums)
        return results, Summary({"matchups": matchups, "seats": grid.game_sums(results.share)})


class RosterFindings(Findings):
    def __init__(self, run: Manifest, players: int, fetch: Callable[[Part], Summary]) -> None:
        super().__init__(run, players, fetch)
        sums = fetch(Part("roster", players)).sums
        self.seats = [intervals.rate(each, SHARE_UNIT) for each in sums["seats"]]
        self._matchups = sums["matchups"] * ~np.eye(len(sums["matchups"]), dtype=bool)[..., None]  # no mirror match
        roster = (Component(name, index, None) for index, name in enumerate(run.settings["roster"]))
        self.components = sorted((each for each in roster if self.rate(each).games), key=lambda c: -self.rate(c).value)
        self.comparisons = len(self.components)

    def rate(self, component: Component, alpha: float = ALPHA) -> Estimate:
        """Against the rest of the roster."""
        return intervals.rate(self._matchups[component.index].sum(axis=0), SHARE_UNIT, alpha)

    def matchup(self, component: Component, rival: Component) -> Estimate:
        return intervals.rate(self._matchups[component.index, rival.index], SHARE_UNIT)

    def judge(self) -> list[tuple[Flag, bool | None]]:
        rates, limits = [(each, self.rate(each, self.alpha)) for each in self.components], self.thresholds
        strong = [(Flag(TOO_STRONG, each), above(rate, limits.too_strong)) for each, rate in rates]
        return strong + [(Flag(TOO_WEAK, each), limits.is_too_weak(rate)) for each, rate in rates]


def tier_of(rate: float) -> str:
    return next(tier for tier, least in TIERS.items() if rate >= least)
