"""What the search changed, and what came of it."""

from dataclasses import dataclass, field
from typing import Any

from bigday_sim.stats.intervals import Estimate
from bigday_sim.studies.verdict.findings import Flag, Verdict


@dataclass(frozen=True)
class Edit:
    key: str
    """As `--set` takes it."""
    card: str | None
    """None for a change to set-up."""
    column: str
    """The card's key, or the option."""
    players: int | None
    """The one table size that it is for, if it is not for all."""
    before: Any
    after: Any


@dataclass(frozen=True)
class Unmended:
    card: str
    flags: list[Flag]
    is_cut: bool
    """Otherwise it is still in the deck, because it is locked or basic, or the game cannot do without it."""


@dataclass(frozen=True)
class Share:
    """What one card brings to a fault of the game as a whole."""

    card: str
    who: str
    players: int
    effect: Estimate


@dataclass(frozen=True)
class Mending:
    edits: list[Edit]
    after: Verdict
    """On the new rules as a whole, from fresh games by bots that have learned them."""
    unmended: list[Unmended] = field(default_factory=list)
    shares: list[Share] = field(default_factory=list)
    set_up: list[str] = field(default_factory=list)
    """The set-up of the new rules, as a rulebook would put it."""
    meanings: dict[str, str] = field(default_factory=dict)
    """What each changed card now does."""
    stale_text: dict[str, str] = field(default_factory=dict)
    """The old text of each changed card that has one."""

    def edits_of(self, card: str | None) -> list[Edit]:
        return [edit for edit in self.edits if edit.card == card]
