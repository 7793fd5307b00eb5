"""What all plots share: colours that colour-blind readers can tell apart, and text that stays text."""

import io
import re
import warnings
import zlib
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from bigday_sim.base.errors import warn
from bigday_sim.present.document import ORDINALS, seat_name

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Okabe and Ito's palette, then Paul Tol's muted one.
PALETTE = (
    *("#009E73", "#0072B2", "#CC79A7", "#E69F00", "#D55E00", "#56B4E9", "#777777", "#332288"),
    *("#882255", "#999933", "#44AA99", "#AA4499", "#117733", "#DDCC77", "#CC6677"),
)
BUILT_IN = ("greedy-money", "chapel-rusher", "service-hoarder", "balanced", "mcts", "expert", "random")
SEAT_COLOURS = ("#332288", "#88CCEE", "#117733", "#DDCC77", "#CC6677", "#882255", "#44AA99", "#999933")
NEUTRAL, INK, FLAGGED = "#5b6b7a", "#222222", "#D55E00"
DIVERGING = "PuOr_r"
WIDEST_LABEL, WIDEST_WORD = 19, 36
"""In ems, each about two ordinary letters. A title wraps only between its words."""
MISSING_GLYPH = re.compile(r"Glyph (\d+)")


@cache
def _picture_class() -> type["Figure"]:
    """Matplotlib takes a second to import, so that waits until a plot is drawn."""
    from matplotlib.figure import Figure

    class Picture(Figure):
        """A figure that shows itself in a notebook, with no need for pyplot."""

        def _repr_png_(self) -> bytes:
            return as_png(self, dpi=90)

    return Picture


def as_png(figure: "Figure", dpi: int = 130) -> bytes:
    content = io.BytesIO()
    with warnings.catch_warnings(record=True, action="always") as caught:
        figure.savefig(content, format="png", dpi=dpi, metadata={"Software": None})
    missing = {chr(int(found[1])) for each in caught if (found := MISSING_GLYPH.match(str(each.message)))}
    if missing:
        warn(
            f"The plots' font has no {' '.join(sorted(missing))}, so they show boxes there; the tables are right. "
            "Name a font that has them as font.family in a file called matplotlibrc, in the folder that you work in."
        )
    for each in caught:
        if not str(each.message).startswith(("Glyph", "Matplotlib currently does not support")):
            warnings.warn(each.message, stacklevel=2)
    return content.getvalue()


def colours(names: Sequence[str]) -> list[str]:
    """A bot's colour comes from its name, so it keeps it in every plot, unless another has it there."""
    chosen = {name: PALETTE[BUILT_IN.index(name)] for name in names if name in BUILT_IN}
    chosen |= {seat_name(seat): SEAT_COLOURS[seat] for seat in range(len(ORDINALS)) if seat_name(seat) in names}
    spare = PALETTE[len(BUILT_IN) :]
    for name in sorted(set(names) - set(chosen)):
        family, start = (name.split(":")[0].split(" ")[0], zlib.crc32(name.encode(errors="replace")) % len(spare))
        wishes = [PALETTE[BUILT_IN.index(family)]] if family in BUILT_IN else []
        wishes += [*spare[start:], *spare[:start]]
        chosen[name] = next((colour for colour in wishes if colour not in chosen.values()), wishes[0])
    return [chosen[name] for name in names]


def literal(text: str) -> str:
    """Matplotlib reads `$...$` as mathematics."""
    return text.replace("$", r"\$")


def label(name: str, widest: float = WIDEST_LABEL) -> str:
    """On one line, and shortened in the middle if it is wider than `widest` ems, so that the axes keep their room."""
    short = name = " ".join(name.split())
    kept = min(len(name), int(4 * widest))
    while len(short) > 4 * widest or _width(short) > widest:
        kept -= 1
        short = f"{name[: kept // 3]}…{name[kept // 3 - kept :]}"
    return literal(short)


def _width(text: str) -> float:
    return sum(map(_letter_width, text))


@cache
def _letter_width(letter: str) -> float:
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    with warnings.catch_warnings(action="ignore"):  # `as_png` tells of a missing glyph
        return text_to_path.get_text_width_height_descent(letter, FontProperties(size=100), ismath=False)[0] / 100


def new_figure(
    title: str, footnote: str, size: tuple[float, float], rows: int = 1, columns: int = 1
) -> tuple["Figure", list["Axes"]]:
    figure = _picture_class()(figsize=size, layout="constrained")
    figure.suptitle(
        " ".join(label(word, WIDEST_WORD) for word in title.split()),
        x=0.01,
        ha="left",
        fontweight="bold",
        color=INK,
        wrap=True,
    )
    figure.supxlabel(literal(footnote), x=0.01, ha="left", fontsize=7.5, color=NEUTRAL)
    panels = list(figure.subplots(rows, columns, squeeze=False).flat)
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_axisbelow(True)
    return figure, panels
