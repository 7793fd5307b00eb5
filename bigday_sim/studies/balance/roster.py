"""Balance for a game in which each player is dealt a character: match-ups, and a tier list."""

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np

from bigday_sim.core.errors import InputError
from bigday_sim.core.layout import Memory
from bigday_sim.engine.adapters import Watch
from bigday_sim.report.document import Document, Plot, Table, listed, percent
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.manifest import Manifest
from bigday_sim.runs.plan import SHARE_UNIT, Plan
from bigday_sim.runs.summary import Summary
from bigday_sim.stats import intervals
from bigday_sim.stats.intervals import ALPHA, Estimate
from bigday_sim.studies.result import Result, entry, frame
from bigday_sim.studies.study import Bots, Study
from bigday_sim.studies.values import Count, PlayerCounts, game_count, player_counts

if TYPE_CHECKING:
    from pandas import DataFrame

PART = "roster"
USUAL_GAMES = 400_000
TIERS = {"S": 0.58, "A": 0.52, "B": 0.48, "C": 0.42, "D": 0.0}
"""The least win rate for each. The first and the last are out of balance."""


@dataclass(frozen=True)
class RosterPlan(Plan):
    @property
    def most_in_a_chunk(self) -> int:
        return 2048

    def prepare(self) -> None:
        super().prepare()
        self.pool(Watch()).compile(standings=True)

    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        roster, pool, results = self.rules.game.roster, self.pool(watch), self.empty_results(grid)
        assert roster
        pool.load(grid.jobs, self.players)
        pool.play()
        pool.record_standings(results.memory)
        size = len(roster.names(self.rules.model))
        dealt = grid.from_tables(roster.dealt(pool.tables["state"]))[:2, 0].reshape(2, -1)  # by (seat, deal)
        sums = intervals.ratio_sums(grid.by_deal(results.share)[..., None], grid.by_deal(grid.played)[:, None])
        matchups = np.zeros((size, size, 6))
        np.add.at(matchups, (dealt, dealt[::-1]), sums)
        return results, Summary({"matchups": matchups, "seats": grid.game_sums(results.share)})


def balance_roster(
    study: Study,
    bots: Iterable[Bots],
    games: Count | None,
    players: PlayerCounts | None,
    out: str | PathLike[str] | None,
) -> "RosterResult":
    roster = study.game.roster
    assert roster
    if player_counts(2 if players is None else players, study.game) != [2]:
        raise InputError(f"{study.game.title}'s balance is one on one; leave out --players.")
    plan = RosterPlan(study.rules, study.line_up(bots, [study.game.playout_bot]), 2, study.seed)
    count = USUAL_GAMES if games is None else game_count(games)
    settings = {"roster": roster.names(study.rules.model), "noun": roster.noun}
    manifest = study.manifest(plan, count, [*plan.names, "--games", count], settings=settings)
    with study.running(manifest, {PART: plan}, out):
        study.aim_for(manifest)
        return study.finish(RosterResult(manifest, study.play(plan, count, PART)))


class RosterResult(Result):
    def __init__(self, manifest: Manifest, summary: Summary) -> None:
        super().__init__(manifest)
        self._names, self._noun = manifest.settings["roster"], manifest.settings["noun"]
        self._sums, self._seats = summary.sums["matchups"], summary.sums["seats"]
        self._field: Memory = self._sums.sum(axis=1) - self._sums.diagonal().T  # a mirror match says nothing
        played = np.flatnonzero(self._field[:, intervals.COUNT]).tolist()
        self._ranked = sorted(played, key=lambda index: -self._rate(index).value)

    @property
    def tiers(self) -> "DataFrame":
        """Best first: the win rate against the rest of the roster, and the tier."""
        return frame(self._main_entries(), "name")

    @property
    def matchups(self) -> "DataFrame":
        return frame(self._matchup_entries(), ["name", "rival"])

    def _rate(self, index: int, alpha: float = ALPHA) -> Estimate:
        return intervals.rate(self._field[index], SHARE_UNIT, alpha)

    def _matchup(self, index: int, rival: int) -> Estimate:
        return intervals.rate(self._sums[index, rival] * (index != rival), SHARE_UNIT)

    def _flags(self, index: int) -> list[str]:
        rate = self._rate(index, ALPHA / len(self._ranked))
        return ["too-strong"] * (rate.low > TIERS["S"]) + ["too-weak"] * (rate.high < TIERS["C"])

    def _main_entries(self) -> list[dict[str, Any]]:
        rates = ((self._names[index], self._rate(index)) for index in self._ranked)
        return [entry(name=name, tier=_tier(rate.value), games=rate.games, win_rate=rate) for name, rate in rates]

    def _matchup_entries(self) -> list[dict[str, Any]]:
        pairs = ((a, b, self._matchup(a, b)) for a in self._ranked for b in self._ranked)
        return [
            entry(name=self._names[a], rival=self._names[b], games=r.games, win_rate=r) for a, b, r in pairs if r.games
        ]

    def _facts(self) -> dict[str, Any]:
        rows = [
            row | {"flags": self._flags(index)} for index, row in zip(self._ranked, self._main_entries(), strict=True)
        ]
        seats = [entry(seat=seat, win_rate=intervals.rate(sums, SHARE_UNIT)) for seat, sums in enumerate(self._seats)]
        flags = sorted({flag for row in rows for flag in row["flags"]})
        return {"flags": flags, f"{self._noun}s": rows, "matchups": self._matchup_entries(), "seats": seats}

    def _document(self) -> Document:
        run = self._manifest
        names, rates = [self._names[index] for index in self._ranked], list(map(self._rate, self._ranked))
        verdict = [
            f"{name} is {flag.replace('-', ' ')}: it wins {percent(rate)} against the field."
            for index, name, rate in zip(self._ranked, names, rates, strict=True)
            for flag in self._flags(index)
        ] or [f"No {self._noun} clearly wins over {TIERS['S']:.0%} or under {TIERS['C']:.0%} against the field."]
        sample = f"{run.games:,} games, one on one"
        document, footnote = self._new_document("balance", sample, verdict), self._footnote(sample)
        document.notes.insert(0, f"The verdict rests on {listed(run.names)}.")
        rows = [
            [" to ".join(dict.fromkeys([_tier(rate.high), _tier(rate.low)])), name, f"{rate.games:,}", percent(rate)]
            for name, rate in zip(names, rates, strict=True)
        ]
        note = "Tiers start at " + listed([f"{least:.0%} ({tier})" for tier, least in TIERS.items() if least]) + "."
        document.tables = [Table("Tier list", ["tier", self._noun, "games", "win rate"], rows, note, (0, 1))]
        matchups = [[self._matchup(a, b) for b in self._ranked] for a in self._ranked]
        cells = 100 * np.array([[each.value for each in row] for row in matchups])
        reach = 100 * max((each.reach for row in matchups for each in row if each.games), default=0)
        leads = {"points above an even 50%": [rate.less(0.5) for rate in rates]}
        title, meaning = f"Match-ups, each to ±{reach:.1f} or better", "% of games that the row wins"
        document.plots = [
            Plot(
                "matchups",
                "How often each row beats each column.",
                lambda plots: plots.heat_map(title, footnote, names, names, cells, 50, meaning),
            ),
            Plot(
                "tiers",
                "Win rates against the field.",
                lambda plots: plots.interval_rows("Against the field", footnote, names, leads, 100),
            ),
        ] * bool(names)
        return document


def _tier(rate: float) -> str:
    return next(tier for tier, least in TIERS.items() if rate >= least)
