"""What the experiments share: their command line, and where their answers go."""

import argparse
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib.figure import Figure
from pandas import DataFrame

import bigday_sim
from bigday_sim import load_rules
from bigday_sim.games.big_day.game import BIG_DAY
from bigday_sim.present.style import as_png
from bigday_sim.rules.document import Rules
from bigday_sim.stats.intervals import Estimate
from bigday_sim.studies.common.result import entry, frame

RESULTS = Path(__file__).parents[1] / "results"
EXPANSION = Path(__file__).parents[1] / "docs/examples/expansion.csv"
HEURISTICS = BIG_DAY.bots.usual
STYLES = (*(f"adept:style={style}" for style in ("money", "chapel", "services")), "adept")
SEED = 2026
"""No bot was tuned or trained on it."""


class Answer(NamedTuple):
    table: DataFrame
    figure: Figure


def expanded() -> Rules:
    """The default rules with the whole example expansion."""
    return load_rules().with_more_cards(EXPANSION)


def estimates(rows: DataFrame, column: str = "win_rate") -> dict[Any, Estimate]:
    values = rows[[column, f"{column}_low", f"{column}_high", "games"]]
    return {name: Estimate(*figures) for name, *figures in values.itertuples()}


def table(measured: dict[Any, dict[Any, Estimate]], outer: str, inner: str, value: str = "win_rate") -> DataFrame:
    return frame(
        entry(**{outer: group, inner: name, value: each}, games=each.games)
        for group, members in measured.items()
        for name, each in members.items()
    )


def footnote(sample: str) -> str:
    return f"{sample}, seed {SEED}; 95% intervals.\n{BIG_DAY.notice(bigday_sim.load_rules().model)}"


def publish(answer: Callable[[float], Answer]) -> None:
    """`answer(scale)` plays that multiple of its usual games."""
    parser = argparse.ArgumentParser(description=inspect.getdoc(inspect.getmodule(answer)))
    parser.add_argument("--scale", type=float, default=1, help="a multiple of the usual number of games")
    found, path = answer(parser.parse_args().scale), RESULTS / Path(inspect.getfile(answer)).name
    found.table.to_csv(path.with_suffix(".csv"), index=False, float_format="%.4f")
    path.with_suffix(".png").write_bytes(as_png(found.figure, dpi=110))
    print(found.table.to_string(index=False, float_format="{:.4f}".format))
