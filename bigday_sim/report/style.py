"""What all plots share: colours that colour-blind readers can tell apart, and text that stays text."""

import io
import re
import warnings
import zlib
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's palette, then Paul Tol's muted one.
PALETTE = (
    *("#009E73", "#0072B2", "#CC79A7", "#E69F00", "#D55E00", "#56B4E9", "#777777", "#332288"),
    *("#882255", "#999933", "#44AA99", "#AA4499", "#117733", "#DDCC77", "#CC6677"),
)
BUILT_IN = ("greedy-money", "chapel-rusher", "service-hoarder", "balanced", "mcts", "expert", "random")
SEAT_COLOURS = ("#332288", "#88CCEE", "#117733", "#DDCC77", "#CC6677", "#882255", "#44AA99", "#999933")
NEUTRAL, INK = "#5b6b7a", "#222222"
DIVERGING = "PuOr_r"
LONGEST_LABEL = 36


class Picture(Figure):
    """A figure that shows itself in a notebook, with no need for pyplot."""

    def _repr_png_(self) -> bytes:
        return as_png(self, dpi=90)


def as_png(figure: Figure, dpi: int = 130) -> bytes:
    content = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")  # names in any script
        figure.savefig(content, format="png", dpi=dpi, metadata={"Software": None})
    return content.getvalue()


def colours(names: Sequence[str]) -> list[str]:
    """A bot's colour comes from its name, so it keeps it in every plot, unless another has it there."""
    chosen = {name: PALETTE[BUILT_IN.index(name)] for name in names if name in BUILT_IN}
    seats = (name for name in names if re.fullmatch(r"seat \d", name))
    chosen |= {name: SEAT_COLOURS[int(name[-1])] for name in seats}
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


def label(name: str) -> str:
    return literal(name if len(name) <= LONGEST_LABEL else f"{name[:12]}…{name[13 - LONGEST_LABEL :]}")


def new_figure(
    title: str, footnote: str, size: tuple[float, float], rows: int = 1, columns: int = 1
) -> tuple[Picture, list[Axes]]:
    figure = Picture(figsize=size, layout="constrained")
    figure.suptitle(literal(title), x=0.01, ha="left", fontweight="bold", color=INK, wrap=True)
    figure.supxlabel(literal(footnote), x=0.01, ha="left", fontsize=7.5, color=NEUTRAL)
    panels = list(figure.subplots(rows, columns, squeeze=False).flat)
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_axisbelow(True)
    return figure, panels
