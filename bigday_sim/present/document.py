"""What a result says, apart from how it is shown. All text is plain: each renderer escapes it."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bigday_sim.stats.intervals import Estimate

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
SKILLS = {"adept:noise=5": "a regular", "adept:noise=20": "a beginner", "mcts:sims=512,playout=adept": "a master"}


@dataclass
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    text_columns: Sequence[int] = (0,)
    """The rest hold numbers, and are aligned right."""
    in_terminal: bool = True
    """A long table is only in the report."""


@dataclass
class Plot:
    name: str
    """Its file's name, without `.png`."""
    caption: str
    draw: Callable[[], Any]
    """It gives the Matplotlib figure."""


@dataclass
class Section:
    title: str
    sentences: list[str]
    plots: list[Plot] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)


@dataclass
class Document:
    title: str
    subtitle: str
    verdict: list[str]
    tables: list[Table] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    command: str = ""
    rules_text: str = ""
    meanings: dict[str, str] = field(default_factory=dict)
    opening: Table | None = None
    """It comes before the verdict."""
    sections: list[Section] = field(default_factory=list)
    """If there are any, each shows its own plots, and the verdict is their summary."""
    viewer: str = ""
    """Games to step through. Unlike the rest, it is HTML."""
    method: list[str] = field(default_factory=list)
    details: list[str] = field(default_factory=list)
    """If there are any, the terminal shows the verdict alone, and these only with `--details`, as it does the rest."""
    timing: str = ""
    """For the terminal alone, so that a report is the same each time it is built."""


def _places(reach: float) -> int:
    """Enough decimals that an interval never prints with no width."""
    return 1 if not 0 < reach < 0.15 else min(math.ceil(-math.log10(reach / 5)), 2 if reach > 0.01 else 4)


def percent(estimate: Estimate) -> str:
    """`27.1% (26.9–27.3)`."""
    if not estimate.games:
        return "no games"
    value, low, high = (100 * each for each in estimate[:3])
    places = _places(100 * estimate.reach)
    return f"{value:.{places}f}% ({low:.{places}f}–{high:.{places}f})"


def number(estimate: Estimate, scale: float = 1, sign: str = "") -> str:
    """`31.2 ±0.1`."""
    if not estimate.games:
        return "no games"
    places = _places(scale * estimate.reach)
    return f"{scale * estimate.value:{sign}z.{places}f} ±{scale * estimate.reach:.{places}f}".replace("inf", "∞")


def points(estimate: Estimate) -> str:
    """A change in win rate, in percentage points: `+2.1 ±0.4`."""
    return number(estimate, 100, "+")


def in_percent(rows: Sequence[Sequence[Estimate]]) -> tuple[Any, float]:
    """For a heat map: its cells, and how far their intervals reach."""
    reach = max((each.reach for row in rows for each in row if each.games), default=0)
    return 100 * np.array([[each.value for each in row] for row in rows]), 100 * reach


def listed(words: Sequence[str], most: int | None = None) -> str:
    if most and len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most} more"]
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def player_count(players: int) -> str:
    return f"{players} players" if players > 1 else "1 player"


def seat_name(seat: int) -> str:
    """Files and JSON count seats from 0, and people from "first"."""
    return f"{ORDINALS[seat]} player"


def in_words(name: str) -> str:
    """What a designer would call a seat or one of `adept`'s settings. Any other name stays as it is."""
    if seat := re.fullmatch(r"(.+: )?seat (\d)('s score)?", name):
        return f"{seat[1] or ''}the {seat_name(int(seat[2]))}{seat[3] or ''}"
    if style := re.fullmatch(r"adept:(?:learn=\d+,)?style=(\w+)( wins)?", name):
        return f"the {style[1]} strategy{style[2] or ''}"
    return SKILLS.get(name, name)


def sentence(text: str) -> str:
    """With a capital letter and a full stop."""
    return f"{text[:1].upper()}{text[1:]}."


def numbered(names: Sequence[str]) -> list[str]:
    """Names told apart, where a bot is named twice."""
    return [f"{name} #{names[: i + 1].count(name)}" if names.count(name) > 1 else name for i, name in enumerate(names)]
