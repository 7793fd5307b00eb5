"""The games behind an analysis, and the form of an answer. An answer reads only the manifest and the summaries."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bigday_sim.present.document import Section, listed
from bigday_sim.runs.summary import Summary
from bigday_sim.stats.intervals import Estimate
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.common.result import footnote_for

SHARES = {"course": 1 / 20, "luck": 1 / 32, "choices": 1 / 240, "habits": 1 / 12, "tip": 1 / 2, "rung": 1 / 2}
"""Of `--games`. The first three play many further games from each position."""
SLOW_RUNG = 1 / 50
CASUAL = "casual"


class Part(NamedTuple):
    kind: str
    players: int
    which: int | str = ""
    """A rung, a tip, or CASUAL for the game's own line-up."""
    other: bool = False
    """Whether it plays the rules that these are set against."""

    @property
    def name(self) -> str:
        return "-".join(str(each) for each in (self.kind, self.players, self.which, "other" * self.other) if each != "")


def games_for(part: Part, run: Manifest) -> int:
    """Whole deals, and at least two."""
    is_slow = part.kind == "ladder" and run.settings["ladder"][int(part.which)] in run.settings["slow"]
    return max(round(run.games * (SLOW_RUNG if is_slow else SHARES.get(part.kind, 1)) / part.players), 2) * part.players


@dataclass(frozen=True)
class Evidence:
    """For one number of players, and one version of the rules."""

    run: Manifest
    players: int
    fetch: Callable[[Part], Summary]
    other: bool = False

    def summary(self, kind: str, which: int | str = "") -> Summary:
        return self.fetch(Part(kind, self.players, which, self.other))

    def footnote(self, games: int, bots: str = "") -> str:
        return footnote_for(self.run, f"{games:,} games of {bots or self.bots} at {self.players} players")

    @property
    def bots(self) -> str:
        return listed(self.run.names)

    @property
    def plays(self) -> list[str]:
        """The bots that were named, and then casual players for comparison, unless they are the same."""
        return [""] + [CASUAL] * (self.run.settings["casual"] != self.run.names and not self.other)


@dataclass
class Answer:
    summary: str
    section: Section
    facts: dict[str, Any]
    figures: dict[str, tuple[Estimate, bool]] = field(default_factory=dict)
    """The headline figures, each with whether it is a rate."""
