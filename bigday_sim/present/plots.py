"""The kinds of plot that results are drawn with. Each takes a title and a footnote on its sample."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.probes import SheetPart
from bigday_sim.present.document import percent
from bigday_sim.present.style import DIVERGING, FLAGGED, INK, NEUTRAL, WIDEST_LABEL, colours, label, literal, new_figure
from bigday_sim.stats.intervals import Estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

WIDTH = 7.5
LINE_STYLES = ("-", "--", "-.", ":")
MARKERS = "osD^vP"


def _width(widest_name: float) -> float:
    return WIDTH + (widest_name - WIDEST_LABEL) / 8


def _errors(estimates: Sequence[Estimate], scale: float = 1) -> Memory:
    reaches = scale * np.array([[each.value - each.low, each.high - each.value] for each in estimates]).T
    return np.nan_to_num(reaches, posinf=0)


def _name_rows(axes: Axes, names: Sequence[str], widest: float = WIDEST_LABEL) -> None:
    axes.set_yticks(range(len(names)), [label(name, widest) for name in names])
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x", alpha=0.25)


def rate_bars(
    title: str,
    footnote: str,
    groups: Sequence[Mapping[str, Estimate]],
    fair: float,
    limit: float | None = None,
    flagged: Sequence[str] = (),
    widest_name: float = WIDEST_LABEL,
) -> Figure:
    """A panel of bars for each group. The first is in the bots' colours, unless there is a `limit` to flag bars by."""
    rows = [len(group) for group in groups]
    figure, panels = new_figure(
        title, footnote, (_width(widest_name), 0.9 + 0.35 * len(rows) + 0.34 * sum(rows)), len(groups)
    )
    panels[0].get_gridspec().set_height_ratios(rows)  # type: ignore[union-attr]
    widest = max(limit or 0, *(each.high for group in groups for each in group.values()))
    for axes, group in zip(panels, groups, strict=True):
        rates, paint = list(group.values()), colours(list(group)) if axes is panels[0] else NEUTRAL
        if limit:
            paint = [FLAGGED if name in flagged else NEUTRAL for name in group]
            axes.axvline(limit, color=FLAGGED, linestyle="--", linewidth=1)
        axes.barh(range(len(rates)), [each.value for each in rates], 0.7, xerr=_errors(rates), color=paint)
        axes.axvline(fair, color=INK, linestyle=":", linewidth=1)
        for row, each in enumerate(rates):
            axes.text(1.03 * max(widest, fair), row, percent(each), va="center", fontsize=9)
        axes.set_xlim(0, 1.42 * max(widest, fair))
        axes.set_xticks([tick for tick in axes.get_xticks() if tick <= max(widest, fair)])
        axes.xaxis.set_major_formatter("{x:.0%}")
        _name_rows(axes, list(group), widest_name)
    panels[-1].set_xlabel(
        "win rate (dotted: a fair share; dashed: the limit)" if limit else "win rate (dotted: a fair share)"
    )
    return figure


def interval_rows(
    title: str,
    footnote: str,
    names: Sequence[str],
    panels: Mapping[str, Sequence[Estimate]],
    scale: float = 1,
    limits: Mapping[str, Sequence[float]] | None = None,
    flagged: Mapping[str, Sequence[bool]] | None = None,
    widest_name: float = WIDEST_LABEL,
) -> Figure:
    """A dot and its interval for each name, in panels side by side. A panel may have thresholds, and flagged rows."""
    figure, all_axes = new_figure(title, footnote, (_width(widest_name), 1.5 + 0.3 * len(names)), columns=len(panels))
    for axes, (meaning, estimates) in zip(all_axes, panels.items(), strict=True):
        values, rows = np.array([scale * each.value for each in estimates]), np.arange(len(names))
        marked = np.array((flagged or {}).get(meaning, [False] * len(names)), bool)
        for chosen, colour, marker in (~marked, "#0072B2", "o"), (marked, FLAGGED, "D"):
            errors = _errors(estimates, scale)[:, chosen]
            axes.errorbar(values[chosen], rows[chosen], xerr=errors, fmt=marker, color=colour, ms=5)
        for limit in (limits or {}).get(meaning, ()):
            axes.axvline(limit, color=FLAGGED, linestyle="--", linewidth=1)
        if flagged:
            axes.sharex(all_axes[0])
            axes.autoscale_view(scaley=False)
        axes.axvline(0, color=INK, linewidth=0.8)
        axes.set_xlabel(literal(meaning))
        _name_rows(axes, names if axes is all_axes[0] else [""] * len(names), widest_name)
    return figure


def distributions(title: str, footnote: str, meaning: str, histograms: Mapping[str, tuple[Memory, Memory]]) -> Figure:
    figure, (axes,) = new_figure(title, footnote, (WIDTH, 4))
    seen = np.concatenate([values for values, _ in histograms.values()])
    games = min(counts.sum() for _, counts in histograms.values())
    step = max(np.ceil(np.ptp(seen) / np.clip(np.sqrt(games), 12, 150)), 1)
    edges = np.arange(np.floor(seen.min()) - 0.5, seen.max() + step + 0.5, step)
    lines = []
    for index, ((values, counts), colour) in enumerate(
        zip(histograms.values(), colours(list(histograms)), strict=True)
    ):
        shares = np.histogram(values, edges, weights=counts)[0] / max(counts.sum(), 1)
        lines.append(axes.stairs(shares, edges, color=colour, linewidth=1.6, linestyle=LINE_STYLES[index // 8 % 4]))
    axes.set(xlabel=literal(meaning), ylabel="share of games" + (f", in steps of {step:g}" if step > 1 else ""))
    axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:.3g}%")
    axes.locator_params("x", integer=True)
    if len(lines) > 1:
        axes.legend(lines, map(label, histograms), frameon=False, fontsize=9, ncols=1 + len(lines) // 12)
    return figure


def stacked_bars(title: str, footnote: str, names: Sequence[str], parts: Mapping[str, Sequence[float]]) -> Figure:
    figure, (axes,) = new_figure(title, footnote, (WIDTH, 1.8 + 0.36 * len(names)))
    shades = ("#1f3a53", "#4f7ca3", "#a9c6de", "#7a5c2e", "#d2b27a", "#9a9a9a", "#5c4a72", "#c9bfd6")
    right, left, bars = np.zeros(len(names)), np.zeros(len(names)), []
    for shade, amounts in zip(shades, map(np.nan_to_num, parts.values()), strict=False):
        start = np.where(amounts >= 0, right, left)
        bars.append(axes.barh(range(len(names)), amounts, 0.7, left=start, color=shade, edgecolor="white"))
        right, left = right + np.maximum(amounts, 0), left + np.minimum(amounts, 0)
    axes.set(xlabel="mean points", xlim=(1.03 * left.min(), 1.03 * max(right.max(), 1)))
    _name_rows(axes, names)
    axes.legend(bars, map(label, parts), loc="lower left", bbox_to_anchor=(0, 1), ncols=6, frameon=False, fontsize=8)
    return figure


def heat_map(
    title: str,
    footnote: str,
    rows: Sequence[str],
    columns: Sequence[str],
    cells: Memory,
    centre: float,
    meaning: str,
    flagged: Memory | None = None,
) -> Figure:
    """`cells` are printed to the nearest whole number, or tenth if all are small."""
    from matplotlib.patches import Rectangle

    side = 0.5 if len(columns) <= 12 else 0.3
    size = max(3.6 + side * len(columns), WIDTH), 2.3 + 0.8 * side * len(rows)
    figure, (axes,) = new_figure(title, footnote, size)
    reach = max(np.max(np.abs(np.nan_to_num(cells - centre)), initial=0), 1)
    image = axes.imshow(cells, cmap=DIVERGING, vmin=centre - reach, vmax=centre + reach, aspect="auto")
    for (row, column), value in np.ndenumerate(cells):
        if not np.isnan(value):
            ink = "white" if abs(value - centre) > 0.65 * reach else INK
            text = f"{value:z.1f}" if reach < 10 and side > 0.3 else f"{value:z.0f}"
            axes.text(column, row, text, ha="center", va="center", fontsize=18 * side + 1, color=ink)
    for row, column in np.argwhere(flagged) if flagged is not None else ():
        axes.add_patch(Rectangle((column - 0.48, row - 0.46), 0.96, 0.92, fill=False, edgecolor="black", linewidth=2.2))
    axes.set_xticks(range(len(columns)), map(label, columns), rotation=40, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(rows)), map(label, rows))
    axes.spines[:].set_visible(False)
    figure.colorbar(image, ax=axes, label=literal(meaning))
    return figure


def bands(
    title: str,
    footnote: str,
    axis_labels: tuple[str, str],
    positions: Sequence[Any],
    panels: Mapping[str, Mapping[str, Sequence[Estimate]]],
    scale: float = 1,
    level: float | None = None,
) -> Figure:
    """Lines with their intervals as bands, in a panel for each heading, and a dotted line at any `level`."""
    columns = min(len(panels), 3)
    rows = -(-len(panels) // columns)
    figure, all_axes = new_figure(title, footnote, (WIDTH, 4 if rows == 1 else 1.4 + 2 * rows), rows, columns)
    numeric = all(isinstance(each, int | float) for each in positions)
    places = np.array(positions) if numeric else np.arange(len(positions))
    order = np.argsort(places)
    for axes, (heading, series) in zip(all_axes, panels.items(), strict=False):
        lines = []
        for index, (estimates, colour) in enumerate(zip(series.values(), colours(list(series)), strict=True)):
            value, low, high = scale * np.array([each[:3] for each in estimates])[order].T
            lines += axes.plot(
                places[order],
                value,
                color=colour,
                marker=MARKERS[index % len(MARKERS)],
                markersize=4,
                markevery=len(places) // 20 + 1,
            )
            axes.fill_between(places[order], low, high, color=colour, alpha=0.2, linewidth=0)
        if level is not None:
            axes.axhline(level, color=INK, linestyle=":", linewidth=1)
        if numeric:
            axes.locator_params("x", integer=True)
        else:
            axes.set_xticks(places, [label(str(each), max(40 / columns / len(places), 6)) for each in positions])
        axes.sharey(all_axes[0])
        axes.set_title(label(heading, 40 / columns), fontsize=9)
        axes.set_xlabel(label(axis_labels[0], 36 / columns))
        axes.grid(alpha=0.25)
    for axes in all_axes[::columns]:
        axes.set_ylabel(literal(axis_labels[1]))
    for axes in all_axes[len(panels) :]:
        axes.remove()
    all_axes[0].autoscale_view()
    if len(lines) > 1:
        figure.legend(lines, map(label, series), frameon=False, fontsize=8, loc="outside right center")
    return figure


def score_sheet(title: str, footnote: str, places: Sequence[SheetPart], rates: Sequence[float]) -> Figure:
    """The sheet, with each of its `SheetPart`s shaded by how often it is filled."""
    from matplotlib import colormaps
    from matplotlib.patches import Rectangle

    width, rows = max(part.left + part.width for part in places), max(part.row for part in places) + 1
    figure, (axes,) = new_figure(title, footnote, (0.78 * width, 1.4 + 0.44 * rows))
    for part, rate in zip(places, rates, strict=True):
        corner, shade = (part.left + 0.04, part.row + 0.05), colormaps["YlGnBu"](0.9 * rate) if rate else "white"
        axes.add_patch(Rectangle(corner, part.width - 0.08, 0.9, facecolor=shade, edgecolor=NEUTRAL, linewidth=0.6))
        ink, middle = "white" if rate > 0.6 else INK, part.left + part.width / 2
        share = "never" if not rate else f"{rate:.0%}" if rate >= 0.01 else "under 1%"
        axes.text(middle, part.row + 0.3, literal(part.label), ha="center", va="center", fontsize=7.5, color=ink)
        axes.text(middle, part.row + 0.68, share, ha="center", va="center", fontsize=9, fontweight="bold", color=ink)
    for heading, left in {part.heading: part.left for part in reversed(places)}.items():
        axes.text(left + 0.04, -0.15, heading, fontsize=10, color=INK)
    axes.set(xlim=(0, width), ylim=(rows, -0.6))
    axes.set_axis_off()
    return figure
