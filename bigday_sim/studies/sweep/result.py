"""A sweep's result."""

from collections.abc import Callable
from functools import cache, partial
from itertools import product
from typing import TYPE_CHECKING, Any

from bigday_sim.present import plots
from bigday_sim.present.document import Document, Plot, Table, in_words, listed, number, player_count
from bigday_sim.runs.summary import Summary
from bigday_sim.sampling.versions import USUAL_DECK
from bigday_sim.store.directory import RunFolder
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.common.result import Result, entry, footnote_for, frame, new_document
from bigday_sim.studies.sweep.measures import MEASURES, Point, Request, Series, Source, measure_of

if TYPE_CHECKING:
    from pandas import DataFrame

WIDEST_IN_TERMINAL = 6


def label_of(source: Source, point: int) -> str:
    return f"{source}-{point}"


def games_for(source: Source, run: Manifest) -> int:
    """A swing needs fewer games than an effect does, but a card of a large deck comes up less often."""
    if source is not Source.FORKS:
        return run.games
    if run.game.card_verb is not None:  # each game is played again for every card
        return max(run.games // 3, 1)
    cards = sum(card["copies"] if isinstance(card["copies"], int) else 1 for card in run.rules["cards"])
    return max(run.games * max(cards, USUAL_DECK) // (4 * USUAL_DECK), 1)


def reopen(run: RunFolder) -> "SweepResult":
    return SweepResult(
        run.manifest, lambda source, n: run.finished(label_of(source, n), games_for(source, run.manifest))
    )


def shown(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


class SweepResult(Result):
    def __init__(self, manifest: Manifest, summary_at: Callable[[Source, int], Summary]) -> None:
        super().__init__(manifest)
        request, summary_at = Request.model_validate(manifest.request), cache(summary_at)
        self._vary = dict(request.vary)
        self._points = list(product(*self._vary.values()))
        self._series: dict[str, list[Series]] = {}
        for name in request.measures:
            summaries = (summary_at(MEASURES[name].source, point) for point in range(len(self._points)))
            self._series[name] = [MEASURES[name].read(Point(each.sums, manifest, request)) for each in summaries]

    @property
    def table(self) -> "DataFrame":
        """A row for each point, measure and series, with a column for each key that was varied."""
        return frame(self._main_entries())

    def _main_entries(self) -> list[dict[str, Any]]:
        return [
            dict(zip(self._vary, point, strict=True)) | entry(measure=name, series=label, games=each.games, value=each)
            for name, by_point in self._series.items()
            for point, series in zip(self._points, by_point, strict=True)
            for label, each in series.items()
        ]

    def _facts(self) -> dict[str, Any]:
        return {"vary": self._vary, "bots": self._manifest.names, "rows": self._main_entries()}

    def document(self) -> Document:
        run = self._manifest
        sample = f"{run.games:,} games for each point at {player_count(run.players)}, on the same dice"
        document = new_document(
            self._manifest, f"sweep of {listed(list(self._vary))}", sample, list(map(self._sentence, self._series))
        )
        document.notes.insert(0, f"It rests on {listed(run.names)}.")
        document.tables = list(map(self._table, self._series))
        document.plots = [self._plot(name, footnote_for(self._manifest, sample)) for name in self._series]
        return document

    def _sentence(self, name: str) -> str:
        """The series that moves most, from its lowest point to its highest."""
        measure, by_point = measure_of(name, self._manifest), self._series[name]
        ranges = []
        for label in by_point[0]:
            known = [point for point, series in enumerate(by_point) if series[label].games] or [0]
            low, high = (
                extreme(known, key=[series[label].value for series in by_point].__getitem__) for extreme in (min, max)
            )
            ranges.append((by_point[high][label].low - by_point[low][label].high, label, sorted([low, high])))
        gap, label, ends = max(ranges)
        if not gap > 0:
            return f"{measure.title} does not clearly move."
        start, end = (
            f"{number(by_point[n][label], measure.scale)} at {', '.join(map(shown, self._points[n]))}" for n in ends
        )
        mover = f"{in_words(label)} moves most," if len(ranges) > 1 else "it goes"
        return f"{measure.title} ({measure.unit}): {mover} from {start} to {end}."

    def _table(self, name: str) -> Table:
        measure, by_point = measure_of(name, self._manifest), self._series[name]
        rows = [
            [*map(shown, point), *(number(each, measure.scale) for each in series.values())]
            for point, series in zip(self._points, by_point, strict=True)
        ]
        fits = len(by_point[0]) <= WIDEST_IN_TERMINAL
        return Table(
            f"{measure.title} ({measure.unit})",
            [*self._vary, *map(in_words, by_point[0])],
            rows,
            "",
            range(len(self._vary)),
            fits,
        )

    def _plot(self, name: str, footnote: str) -> Plot:
        measure, by_point = measure_of(name, self._manifest), self._series[name]
        (key, positions), *second = self._vary.items()
        headings = [f"{other} = {shown(value)}" for other, values in second for value in values] or [""]
        panels = {
            heading: {
                in_words(label): [series[label] for series in by_point[panel :: len(headings)]] for label in by_point[0]
            }
            for panel, heading in enumerate(headings)
        }
        places = [value if type(value) is int else shown(value) for value in positions]
        caption = f"{measure.title} against {listed(list(self._vary))}, with 95% bands."
        draw = partial(plots.bands, measure.title, footnote, (key, measure.unit), places, panels, measure.scale)
        return Plot(name, caption, draw)
