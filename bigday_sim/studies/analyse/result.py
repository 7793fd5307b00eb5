"""An analysis: its answers for each number of players, and its report."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

from bigday_sim.present import changes
from bigday_sim.present.document import (
    Document,
    Section,
    Table,
    in_words,
    listed,
    player_count,
)
from bigday_sim.runs.summary import Summary
from bigday_sim.stats.intervals import Estimate
from bigday_sim.stats.paired import Change
from bigday_sim.store.directory import RunFolder
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.analyse import choices, course, guide, luck, playtests, sheets
from bigday_sim.studies.analyse.evidence import Answer, Evidence, Headline
from bigday_sim.studies.analyse.request import Part, Request
from bigday_sim.studies.analyse.scores.reading import Reading
from bigday_sim.studies.common.result import Result, change_entry, entry, frame, new_document

if TYPE_CHECKING:
    from pandas import DataFrame

WIDENING = 1.5
"""A change is called clear only this far past its interval, which allows for the twenty or so that are tried."""


def reopen(run: RunFolder) -> "Analysis":
    request = Request.model_validate(run.manifest.request)

    @cache
    def summary_of(part: Part) -> Summary:
        return run.finished(part.label, request.games_for(part, run.manifest.games))

    tested = run.findings()["playtests"]
    return Analysis(run.manifest, summary_of, Reading.model_validate(tested) if tested else None)


def _answers(evidence: Evidence) -> Iterator[Answer]:
    request = evidence.request
    yield luck.answer(evidence)
    if request.course_bots and evidence.players > 1:
        yield course.answer(evidence)
    yield choices.answer(evidence)
    if evidence.players > 1:
        yield sheets.ways_to_win(evidence)
    if evidence.other:
        return
    if request.sheet:
        yield sheets.never_used(evidence)
    if request.tips:
        yield guide.answer(evidence)
    if evidence.playtests:
        yield playtests.answer(evidence, evidence.playtests)


class Analysis(Result):
    """Each DataFrame has a `players` column, since a run may cover several table sizes."""

    def __init__(self, manifest: Manifest, summary_of: Callable[[Part], Summary], tested: Reading | None) -> None:
        super().__init__(manifest)
        request = Request.model_validate(manifest.request)
        self._answers: dict[int, list[Answer]] = {}
        self._tables: list[dict[str, Any]] = []
        for players in request.players:
            evidence = Evidence(manifest, request, players, summary_of, tested)
            answers = self._answers[players] = list(_answers(evidence))
            if request.against:
                others = _figures(list(_answers(replace(evidence, other=True))))
                answers.append(_side_by_side(_figures(answers), others, request.against.source))
            facts = {key: value for answer in answers for key, value in answer.facts.items()}
            self._tables.append({"players": players, "playtests": None} | facts)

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
            entry(measure=name, players=players, games=figure.estimate.games, value=figure.estimate)
            for players, answers in self._answers.items()
            for name, figure in _figures(answers).items()
        ]

    def _facts(self) -> dict[str, Any]:
        main = next(table for table in self._tables if table["players"] == self._manifest.players)
        return main | {"bots": self._manifest.names} | ({"by_players": self._tables} if self._tables[1:] else {})

    def document(self) -> Document:
        run, counts = self._manifest, list(self._answers)
        sizes = listed([*map(str, counts[:-1]), player_count(counts[-1])])
        bots = listed([in_words(name) for name in run.names])
        document = new_document(
            run, "analysis", f"Up to {run.games:,} games of {bots} for each question, at {sizes}", []
        )
        for players, answers in self._answers.items():
            tail, suffix = (f" ({player_count(players)})", f"_{players}") if counts[1:] else ("", "")
            for answer in answers:
                plots = [replace(plot, name=plot.name + suffix) for plot in answer.section.plots]
                document.sections.append(replace(answer.section, title=answer.section.title + tail, plots=plots))
                document.plots += plots
                if players == run.players:
                    document.verdict.append(f"{answer.section.title}{tail} {answer.summary}")
        if counts[1:]:
            columns = [_figures(answers) for answers in self._answers.values()]
            rows = [
                [name, *(changes.figure(*each[name]) if name in each else "" for each in columns)]
                for name in columns[-1]
            ]
            document.opening = Table("By the number of players", ["measure", *map(player_count, counts)], rows)
        return document


def _figures(answers: list[Answer]) -> dict[str, Headline]:
    return {name: figure for answer in answers for name, figure in answer.figures.items()}


def _side_by_side(these: dict[str, Headline], others: dict[str, Headline], source: str) -> Answer:
    """The two are taken as independent. They share their dice, so the intervals err wide."""
    found = []
    for name in (name for name in these if name in others):
        after, before = these[name].estimate, others[name].estimate
        if after.games and before.games:
            gap, reach = after.value - before.value, (after.reach**2 + before.reach**2) ** 0.5
            change = Estimate(gap, gap - reach, gap + reach, after.games)
            found.append(Change(name, these[name].is_rate, before, after, change, bool(abs(gap) > WIDENING * reach)))
    summary = f"Going from those rules to these, {changes.what_changes(found)}."
    table = changes.side_by_side("Side by side", found, "the other rules", "these rules")
    section = Section(f"What differs from {source}?", [summary], tables=[table])
    return Answer(summary, section, {"differences": list(map(change_entry, found))})
