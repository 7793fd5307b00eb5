"""What an analysis is asked, and the experiments that it needs."""

from enum import StrEnum, auto
from typing import Any, NamedTuple

from pydantic import BaseModel

from bigday_sim.core.probes import SheetPart

CASUAL = "casual"
SLOW_RUNG = 1 / 50


class Kind(StrEnum):
    LUCK = auto()
    LADDER = auto()
    COURSE = auto()
    CHOICES = auto()
    SHEETS = auto()
    STYLES = auto()
    HABITS = auto()
    TIP = auto()
    RUNG = auto()


SHARES = {Kind.COURSE: 1 / 20, Kind.LUCK: 1 / 32, Kind.CHOICES: 1 / 240, Kind.HABITS: 1 / 12}
SHARES |= {Kind.TIP: 1 / 2, Kind.RUNG: 1 / 2}
"""Each kind plays this share of `--games`. The first three play many further games from each position."""


class Part(NamedTuple):
    """One experiment."""

    kind: Kind
    players: int
    which: int | str = ""
    """A rung, a tip, or CASUAL for the game's own line-up."""
    other: bool = False
    """Whether it plays the rules that these are set against."""

    @property
    def label(self) -> str:
        words = self.kind, self.players, self.which, "other" if self.other else ""
        return "-".join(str(word) for word in words if word != "")


class TipText(NamedTuple):
    topic: str
    text: str
    rivals: str


class OtherRules(BaseModel):
    source: str
    rules: dict[str, Any]


class Request(BaseModel):
    """Bots are given by their labels, so that a stored analysis opens without them."""

    players: list[int]
    against: OtherRules | None
    strong: str
    casual: list[str]
    styles: list[str]
    ladder: list[str]
    slow: list[str]
    """The rungs that are too slow to play many games."""
    fallible: str
    sources: list[str]
    """What can decide a game: the seat, each kind of chance, and the choices."""
    course_bots: str | None
    """None for a game whose course cannot be followed."""
    sheet: list[SheetPart] | None
    tips: list[TipText]

    def games_for(self, part: Part, games: int) -> int:
        """Whole deals, and at least two."""
        is_slow = part.kind is Kind.LADDER and self.ladder[int(part.which)] in self.slow
        share = SLOW_RUNG if is_slow else SHARES.get(part.kind, 1)
        return max(round(games * share / part.players), 2) * part.players
