"""Which of two bots is better, in as few games as it takes."""

from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, Any, ClassVar, Unpack

import numpy as np

from bigday_sim.base.errors import InputError
from bigday_sim.compiler.layout import round_up
from bigday_sim.core.scalar.rules import MAX_SCORE
from bigday_sim.engine.loop import WHOLE_WIN
from bigday_sim.engine.python_bots import Watch
from bigday_sim.loading.registry import BotLike
from bigday_sim.present import plots
from bigday_sim.present.document import Document, Plot, number, numbered, percent, player_count
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.plan import Plan
from bigday_sim.runs.summary import Summary, histogram
from bigday_sim.stats import intervals
from bigday_sim.stats.intervals import ALPHA, Estimate
from bigday_sim.stats.sequential import betting_interval
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.common.arguments import Count, fraction, game_count
from bigday_sim.studies.common.result import Result, entry, footnote_for, frame, new_document
from bigday_sim.studies.common.study import Options, Study

if TYPE_CHECKING:
    from pandas import DataFrame


class Verdict(StrEnum):
    FIRST = auto()
    SECOND = auto()
    EQUAL = auto()
    UNDECIDED = auto()


@dataclass(frozen=True)
class DuelPlan(Plan):
    """It measures the first bot's share of the wins. Looks come at fixed numbers of deals, so that the verdict does not
    depend on the workers."""

    first_look: ClassVar[int] = 12
    growth: ClassVar[float] = 1.2
    fewest_deals: ClassVar[int] = 0
    even: ClassVar[float] = 0.5

    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        results = self.results(grid, watch)
        won = (results.share * (grid.seated == 0)[..., None]).sum(axis=(0, 1))
        return results, Summary(counts={"won": histogram(won[grid.played[0]])})

    def estimate(self, summary: Summary, look: int) -> Estimate:
        won, counts = summary.counts["won"]
        shares, deals = won / (WHOLE_WIN * self.players), int(counts.sum())
        return Estimate(float(shares @ counts / deals), *betting_interval(shares, counts), deals * self.players)


@dataclass(frozen=True)
class PointsDuelPlan(DuelPlan):
    """It measures the first bot's lead. Scores have no useful bounds, so the test leans on their mean being nearly
    normal, and needs many deals."""

    first_look = fewest_deals = 400
    growth, even = 2, 0

    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        """Each game is played again with the bots exchanged, which pairs them even in solitaire."""
        results, exchanged = self.results(grid, watch), replace(self, bots=self.bots[::-1]).results(grid, watch)
        leads = (results.score.astype(int) - exchanged.score) * np.where(grid.seated == 0, 1, -1)[..., np.newaxis]
        return results, Summary({"lead": grid.game_sums(leads.sum(axis=0), self.players * grid.played)})

    def estimate(self, summary: Summary, look: int) -> Estimate:
        """Look N spends 6 / (π² N²) of the 5% allowed for error, and those shares add up to 1."""
        lead = intervals.mean(summary.sums["lead"], self.rules.game.scoring.unit, ALPHA * 6 / (np.pi * look) ** 2)
        return lead._replace(games=lead.games // self.players)


def compare(
    first: BotLike,
    second: BotLike,
    *,
    games: Count = 200_000,
    margin: float = 0.01,
    players: int | None = None,
    out: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> "Comparison":
    """Play each deal from every seat until one bot is clearly better, or they are equal within `margin`
    of an even share of the wins, or `games` are spent. At a larger table the two share the seats. Where points
    are the aim it compares mean scores, and `margin` is in points."""
    study = Study("compare", options)
    seats = study.table_size(players, 2)
    for_points = study.rules.for_players(seats).for_points
    plan = (PointsDuelPlan if for_points else DuelPlan)(study.rules, study.line_up([first, second]), seats, study.seed)
    margin = fraction("--margin", margin, 0, MAX_SCORE if for_points else 0.5)
    most_deals, cycle = game_count(games) // seats, len(plan.orders)  # the test is exact at whole cycles of the orders
    if most_deals < cycle:
        raise InputError(f"--games must be at least {cycle * seats:,}, to play every seating once.")
    words = [*plan.names, "--players", seats, "--games", most_deals * seats, "--margin", margin]
    manifest = study.manifest(plan.bots, seats, most_deals * seats, words)
    looks: list[Estimate] = []
    summary, deals, verdict = Summary(), 0, Verdict.UNDECIDED
    with study.running(manifest, out, plan), study.lab.bar("Comparing, at most", manifest.games):
        plan = study.lab.prepare(plan)
        while verdict is Verdict.UNDECIDED and deals + cycle <= most_deals:
            wanted = round_up(max(plan.first_look, int(deals * plan.growth)), cycle)
            target = min(wanted, most_deals // cycle * cycle)
            summary.add(study.lab.play(plan, range(deals * seats, target * seats)))
            deals = target
            looks.append(plan.estimate(summary, look=len(looks) + 1))
            if deals >= plan.fewest_deals:
                verdict = judge(looks[-1], margin, plan.even)
        return study.finish(Comparison(manifest, verdict, looks, margin))


def judge(figure: Estimate, margin: float, even: float = 0.5) -> Verdict:
    if figure.low > even:
        return Verdict.FIRST
    if figure.high < even:
        return Verdict.SECOND
    return Verdict.EQUAL if even - margin <= figure.low and figure.high <= even + margin else Verdict.UNDECIDED


class Comparison(Result):
    """`verdict` is `first`, `second`, `equal` or `undecided`. `win_rate` is the first bot's share of the wins. Where
    points are the aim it is None, and `lead` is by how many the first bot outscores the second."""

    def __init__(self, manifest: Manifest, verdict: Verdict, looks: list[Estimate], margin: float) -> None:
        super().__init__(manifest)
        self._looks, self._margin = looks, margin
        self.verdict, self.games = verdict.value, looks[-1].games
        self._measure = "lead" if manifest.is_for_points() else "win_rate"
        figures = dict.fromkeys(("win_rate", "win_rate_ci", "lead", "lead_ci")) | entry(**{self._measure: looks[-1]})
        self.win_rate, self.win_rate_ci, self.lead, self.lead_ci = figures.values()

    @property
    def looks(self) -> "DataFrame":
        """The win rate and its interval each time that the test looked."""
        return frame((entry(games=look.games, **{self._measure: look}) for look in self._looks), "games")

    def _facts(self) -> dict[str, Any]:
        bots = self._manifest.names
        figures = {"win_rate": None, "win_rate_ci": None} | entry(**{self._measure: self._looks[-1]})
        return {"verdict": self.verdict, "games": self.games, **figures, "bots": bots, "margin": self._margin}

    def document(self) -> Document:
        first, second = numbered(self._manifest.names)
        for_points = self._manifest.is_for_points()
        scale, unit, even = (1, "points", 0) if for_points else (100, "percentage points", 50)
        sentence = {
            "first": f"{first} is better than {second}.",
            "second": f"{second} is better than {first}.",
            "equal": f"{first} and {second} are equal, to within {scale * self._margin:g} {unit}.",
            "undecided": "Undecided: the games ran out. Raise --games, or --margin.",
        }[self.verdict]
        sample = f"{self.games:,} games at {player_count(self._manifest.players)}"
        share = f"{first} took {percent(self._looks[-1])} of the wins."
        share = (
            f"The first bot's mean score less the second's is {number(self._looks[-1], sign='+')}."
            if for_points
            else share
        )
        document = new_document(self._manifest, "comparison", sample, [sentence, share])
        document.notes.insert(0, "The interval allows for stopping as soon as the answer was clear.")
        games, axes = (
            [look.games for look in self._looks],
            ("games", "lead, in points" if for_points else "% of the wins"),
        )
        title, footnote = f"{first} against {second}", footnote_for(self._manifest, sample)
        caption = f"The first bot's {'lead' if for_points else 'share of the wins'} as games were added."
        series = {"": {first: self._looks}}
        draw = partial(plots.bands, title, footnote, axes, games, series, scale, level=even)
        document.plots = [Plot("looks", caption, draw)]
        return document
