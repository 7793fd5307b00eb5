"""An analysis: its answers for each number of players, and its report."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from bigday_sim.present.document import Document, Section, Table, listed, number, percent, points
from bigday_sim.runs.summary import Summary
from bigday_sim.stats.intervals import Estimate
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.analyse import choices, course, guide, luck, playtests, sheets
from bigday_sim.studies.analyse.evidence import Answer, Evidence, Part
from bigday_sim.studies.common.result import Result, entry, frame, new_document

if TYPE_CHECKING:
    from pandas import DataFrame

WIDENING = 1.5
"""A change is called clear only this far past its interval, which allows for the twenty or so that are tried."""


def _answers(evidence: Evidence) -> Iterator[Answer]:
    settings, own = evidence.run.settings, not evidence.other
    yield luck.answer(evidence)
    if settings["course_bots"]:
        yield course.answer(evidence)
    yield choices.answer(evidence)
    yield sheets.ways_to_win(evidence)
    if settings["sheet"] and own:
        yield sheets.never_used(evidence)
    if settings["tips"] and own:
        yield guide.answer(evidence)
    if evidence.run.options.get("playtests") and own:
        yield playtests.answer(evidence)


class Analysis(Result):
    """Each DataFrame has a `players` column, since a run may cover several table sizes."""

    def __init__(self, manifest: Manifest, fetch: Callable[[Part], Summary]) -> None:
        super().__init__(manifest)
        self._answers = {n: list(_answers(Evidence(manifest, n, fetch))) for n in manifest.settings["players"]}
        for players, answers in self._answers.items() if manifest.settings["against"] else ():
            others = _answers(Evidence(manifest, players, fetch, other=True))
            answers.append(
                _side_by_side(_figures(answers), _figures(list(others)), manifest.settings["against"]["source"])
            )
        self._tables = [
            {"players": players, "playtests": None}
            | {key: value for each in answers for key, value in each.facts.items()}
            for players, answers in self._answers.items()
        ]

    @property
    def verdict(self) -> list[str]:
        """A sentence for each question."""
        return self.document().verdict

    @property
    def figures(self) -> "DataFrame":
        """The headline figures."""
        return frame(self._main_entries(), "measure")

    @property
    def ladder(self) -> "DataFrame":
        return self._frame("ladder", "bot")

    @property
    def sheet(self) -> "DataFrame":
        """How often each part of the score sheet is filled."""
        return self._frame("sheet", "part")

    @property
    def tips(self) -> "DataFrame":
        return self._frame("tips", "text")

    def _frame(self, key: str, index: str) -> "DataFrame":
        return frame(
            ({"players": table["players"]} | row for table in self._tables for row in table.get(key) or ()), index
        )

    def _main_entries(self) -> list[dict[str, Any]]:
        return [
            entry(measure=name, players=players, games=figure.games, value=figure)
            for players, answers in self._answers.items()
            for name, (figure, _) in _figures(answers).items()
        ]

    def _facts(self) -> dict[str, Any]:
        main = next(table for table in self._tables if table["players"] == self._manifest.players)
        return main | {"bots": self._manifest.names} | ({"by_players": self._tables} if self._tables[1:] else {})

    def document(self) -> Document:
        run, counts = self._manifest, list(self._answers)
        sample = (
            f"Up to {run.games:,} games of {listed(run.names)} for each question, at "
            f"{listed(list(map(str, counts)))} players"
        )
        document = new_document(run, "analysis", sample, [])
        for players, answers in self._answers.items():
            tail, suffix = (f" ({players} players)", f"_{players}") if counts[1:] else ("", "")
            for answer in answers:
                plots = [replace(plot, name=plot.name + suffix) for plot in answer.section.plots]
                document.sections.append(replace(answer.section, title=answer.section.title + tail, plots=plots))
                document.plots += plots
                document.verdict += [f"{answer.section.title}{tail} {answer.summary}"] * (players == run.players)
        if counts[1:]:
            columns = [_figures(answers) for answers in self._answers.values()]
            rows = [[name, *(_shown(*each[name]) for each in columns)] for name in columns[0]]
            document.opening = Table("By the number of players", ["measure", *(f"{n} players" for n in counts)], rows)
        return document


Figures = dict[str, tuple[Estimate, bool]]


def _figures(answers: list[Answer]) -> Figures:
    return {name: figure for answer in answers for name, figure in answer.figures.items()}


def _shown(figure: Estimate, is_rate: bool) -> str:
    return percent(figure) if is_rate else number(figure)


def _side_by_side(these: Figures, others: Figures, source: str) -> Answer:
    """The two are taken as independent. They share their dice, so the intervals err wide."""
    rows, facts, moves = [], [], []
    for name in (name for name in these if name in others):
        (mine, is_rate), (theirs, _) = these[name], others[name]
        gap, reach = mine.value - theirs.value, (mine.reach**2 + theirs.reach**2) ** 0.5
        change, clear = Estimate(gap, gap - reach, gap + reach, mine.games), bool(abs(gap) > WIDENING * reach)
        rows.append(
            [
                name,
                _shown(theirs, is_rate),
                _shown(mine, is_rate),
                points(change) if is_rate else number(change, sign="+"),
                "yes" * clear,
            ]
        )
        facts.append(entry(measure=name, games=mine.games, these=mine, other=theirs, change=change, clear=clear))
        moves += [f"{name} ({'up' if gap > 0 else 'down'} from {rows[-1][1]} to {rows[-1][2]})"] * clear
    summary = (
        "Going from those rules to these, "
        f"{f'these figures clearly change: {listed(moves)}' if moves else 'nothing clearly changes'}."
    )
    table = Table(
        "Side by side",
        ["measure", "the other rules", "these rules", "change", "clear?"],
        rows,
        "A change in a share is in percentage points.",
    )
    return Answer(summary, Section(f"What differs from {source}?", [summary], [], [table]), {"differences": facts})
