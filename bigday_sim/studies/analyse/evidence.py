"""The games behind an analysis, and the form of an answer. An answer reads only the request and the sums."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from typing import Any, NamedTuple

from bigday_sim.present.document import Section, in_words, listed, number, player_count
from bigday_sim.runs.summary import Summary
from bigday_sim.sampling.samples import Sums
from bigday_sim.stats.intervals import Estimate
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.analyse.request import CASUAL, Kind, Part, Request
from bigday_sim.studies.analyse.scores.reading import Reading
from bigday_sim.studies.common.result import footnote_for


@dataclass(frozen=True)
class Evidence:
    """For one number of players, and one version of the rules."""

    run: Manifest
    request: Request
    players: int
    summary_of: Callable[[Part], Summary]
    playtests: Reading | None = None
    other: bool = False

    def summary(self, kind: Kind, which: int | str = "") -> Summary:
        return self.summary_of(Part(kind, self.players, which, self.other))

    def sums(self, kind: Kind, which: int | str = "") -> Sums:
        return self.summary(kind, which).sums

    def casual_sums(self, kind: Kind) -> Sums | None:
        return self.sums(kind, CASUAL) if self.compares_casual_play else None

    @property
    def compares_casual_play(self) -> bool:
        return self.request.casual != self.run.names and not self.other and self.players > 1

    def footnote(self, games: int, bots: str = "") -> str:
        return footnote_for(self.run, f"{games:,} games of {bots or self.bots} at {player_count(self.players)}")

    @property
    def bots(self) -> str:
        return listed([in_words(name) for name in self.run.names])


def within(estimate: Estimate, least: float, most: float = inf) -> Estimate:
    """For a figure whose estimate or interval can stray past what is possible."""
    value, low, high = (float(min(max(each, least), most)) for each in (estimate.value, estimate.low, estimate.high))
    return Estimate(value, low, high, estimate.games)


def amount(estimate: Estimate) -> str:
    """`3.1 ±0.2`, or `0.1 (0.0–0.4)` where that would reach below 0."""
    if estimate.value - estimate.reach >= 0 or not estimate.games:
        return number(estimate)
    shown, places = within(estimate, 0), 1 if estimate.high >= 0.5 else 2
    return f"{shown.value:z.{places}f} ({shown.low:z.{places}f}–{shown.high:.{places}f})".replace("inf", "∞")


class Headline(NamedTuple):
    estimate: Estimate
    is_rate: bool = False


@dataclass
class Answer:
    summary: str
    section: Section
    facts: dict[str, Any]
    """Its part of the JSON."""
    figures: dict[str, Headline] = field(default_factory=dict)
