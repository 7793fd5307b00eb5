"""Which of two bots is better, in as few games as it takes."""

from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any, Unpack

from bigday_sim.base.errors import InputError
from bigday_sim.compiler.layout import round_up
from bigday_sim.engine.loop import WHOLE_WIN
from bigday_sim.engine.python_bots import Watch
from bigday_sim.engine.registry import BotLike
from bigday_sim.report.document import Document, Plot, numbered, percent
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.manifest import Manifest
from bigday_sim.runs.plan import Plan
from bigday_sim.runs.summary import Summary, histogram
from bigday_sim.stats.intervals import Estimate
from bigday_sim.stats.sequential import betting_interval
from bigday_sim.studies.common.arguments import Count, fraction, game_count
from bigday_sim.studies.common.result import Result, entry, footnote_for, frame, new_document
from bigday_sim.studies.common.study import Options, Study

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
    of an even share of the wins, or `games` are spent. At a larger table the two share the seats."""
    study = Study("compare", options)
    plan = DuelPlan(study.rules, study.line_up([first, second]), study.table_size(players, 2), study.seed)
    budget, margin = game_count(games) // plan.players, fraction("--margin", margin, 0, 0.5)
    cycle = len(plan.orders)  # the test is exact at whole cycles of the seating orders
    if budget < cycle:
        raise InputError(f"--games must be at least {cycle * plan.players:,}, to play every seating once.")
    words = [*plan.names, "--players", plan.players, "--games", budget * plan.players, "--margin", margin]
    manifest = study.manifest(plan, budget * plan.players, words)
    summary, looks, deals, verdict = Summary(), [], 0, "undecided"
    with study.running(manifest, {"duel": plan}, out), study.bar("Comparing, at most", manifest.games):
        study.aim_for(manifest)
        while verdict == "undecided" and deals + cycle <= budget:
            target = min(round_up(max(FIRST_LOOK, int(deals * GROWTH)), cycle), budget // cycle * cycle)
            summary.add(study.play(plan, range(deals * plan.players, target * plan.players), "duel"))
            won, counts = summary.counts["won"]
            shares, deals = won / (WHOLE_WIN * plan.players), target
            rate = float(shares @ counts / deals)
            looks.append(Estimate(rate, *betting_interval(shares, counts), deals * plan.players))
            verdict = judge(looks[-1], margin)
        return study.finish(Comparison(manifest, verdict, looks, margin))


def judge(share: Estimate, margin: float) -> str:
    if share.low > 0.5 or share.high < 0.5:
        return "first" if share.low > 0.5 else "second"
    return "equal" if share.low >= 0.5 - margin and share.high <= 0.5 + margin else "undecided"


class Comparison(Result):
    """`verdict` is `first`, `second`, `equal` or `undecided`. `win_rate` is the first bot's share of the wins."""

    def __init__(self, manifest: Manifest, verdict: str, looks: list[Estimate], margin: float) -> None:
        super().__init__(manifest)
        self._looks, self._margin = looks, margin
        self.verdict, self.games = verdict, looks[-1].games
        self.win_rate, self.win_rate_ci = looks[-1].value, looks[-1].interval

    @property
    def looks(self) -> "DataFrame":
        """The win rate and its interval each time that the test looked."""
        return frame((entry(games=look.games, win_rate=look) for look in self._looks), "games")

    def _facts(self) -> dict[str, Any]:
        bots = self._manifest.names
        return entry(verdict=self.verdict, games=self.games, win_rate=self._looks[-1], bots=bots, margin=self._margin)

    def document(self) -> Document:
        first, second = numbered(self._manifest.names)
        sentence = {
            "first": f"{first} is better than {second}.",
            "second": f"{second} is better than {first}.",
            "equal": f"{first} and {second} are equal, to within {100 * self._margin:g} percentage points.",
            "undecided": "Undecided: the games ran out. Raise --games, or --margin.",
        }[self.verdict]
        sample = f"{self.games:,} games at {self._manifest.players} players"
        share = f"{first} took {percent(self._looks[-1])} of the wins."
        document = new_document(self._manifest, "comparison", sample, [sentence, share])
        document.notes.insert(0, "The interval allows for stopping as soon as the answer was clear.")
        games, axes = [look.games for look in self._looks], ("games", "% of the wins")
        title, footnote = f"{first} against {second}", footnote_for(self._manifest, sample)
        caption = "The first bot's share of the wins as games were added."
        series = {"": {first: self._looks}}
        document.plots = [Plot("looks", caption, "bands", (title, footnote, axes, games, series, 100, 50))]
        return document
