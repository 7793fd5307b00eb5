"""Which of two bots is better, in as few games as it takes."""

from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any, Unpack

from bigday_sim.base.errors import InputError
from bigday_sim.compiler.layout import round_up
from bigday_sim.core.scalar.rules import MAX_SCORE
from bigday_sim.engine.loop import WHOLE_WIN
from bigday_sim.engine.python_bots import Watch
from bigday_sim.loading.registry import BotLike
from bigday_sim.present.document import Document, Plot, number, numbered, percent, player_count
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.plan import Plan
from bigday_sim.runs.summary import Summary, histogram
from bigday_sim.stats.intervals import Estimate
from bigday_sim.stats.sequential import betting_interval
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies import compare_points
from bigday_sim.studies.common.arguments import Count, fraction, game_count
from bigday_sim.studies.common.result import Result, entry, footnote_for, frame, new_document
from bigday_sim.studies.common.study import Options, Study
from bigday_sim.studies.compare_points import PointsDuelPlan

if TYPE_CHECKING:
    from pandas import DataFrame

FIRST_LOOK, GROWTH = 12, 1.2
"""In deals. Looks come at fixed counts, so the verdict does not depend on the workers."""


@dataclass(frozen=True)
class DuelPlan(Plan):
    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        results = self.results(grid, watch)
        won = (results.share * (grid.seated == 0)[..., None]).sum(axis=(0, 1))
        return results, Summary(counts={"won": histogram(won[grid.played[0]])})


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
    first_look = compare_points.FIRST_LOOK if for_points else FIRST_LOOK
    budget, margin = (
        game_count(games) // plan.players,
        fraction("--margin", margin, 0, MAX_SCORE if for_points else 0.5),
    )
    cycle = len(plan.orders)  # the test is exact at whole cycles of the seating orders
    if budget < cycle:
        raise InputError(f"--games must be at least {cycle * plan.players:,}, to play every seating once.")
    words = [*plan.names, "--players", plan.players, "--games", budget * plan.players, "--margin", margin]
    manifest = study.manifest(plan, budget * plan.players, words)
    looks: list[Estimate] = []
    summary, deals, verdict = Summary(), 0, "undecided"
    with study.running(manifest, {"duel": plan}, out), study.bar("Comparing, at most", manifest.games):
        study.aim_for(manifest)
        while verdict == "undecided" and deals + cycle <= budget:
            target = min(
                round_up(max(first_look, int(deals * (2 if for_points else GROWTH))), cycle), budget // cycle * cycle
            )
            summary.add(study.play(plan, range(deals * plan.players, target * plan.players), "duel"))
            deals = target
            if for_points:
                looks.append(compare_points.lead_at(len(looks) + 1, summary, seats, study.game.scoring.unit))
            else:
                won, counts = summary.counts["won"]
                shares = won / (WHOLE_WIN * plan.players)
                rate = float(shares @ counts / deals)
                looks.append(Estimate(rate, *betting_interval(shares, counts), deals * plan.players))
            verdict = (
                judge(looks[-1], margin, 0 if for_points else 0.5) if deals >= first_look or not for_points else verdict
            )
        return study.finish(Comparison(manifest, verdict, looks, margin))


def judge(share: Estimate, margin: float, even: float = 0.5) -> str:
    if share.low > even or share.high < even:
        return "first" if share.low > even else "second"
    return "equal" if share.low >= even - margin and share.high <= even + margin else "undecided"


class Comparison(Result):
    """`verdict` is `first`, `second`, `equal` or `undecided`. `win_rate` is the first bot's share of the wins. Where
    points are the aim it is None, and `lead` is by how many the first bot outscores the second."""

    def __init__(self, manifest: Manifest, verdict: str, looks: list[Estimate], margin: float) -> None:
        super().__init__(manifest)
        self._looks, self._margin = looks, margin
        self.verdict, self.games = verdict, looks[-1].games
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
        document.plots = [Plot("looks", caption, "bands", (title, footnote, axes, games, series, scale, even))]
        return document
