"""What a game may offer the studies, besides its rules. `states` are blocks paused in play."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from bigday_sim.compiler.layout import Memory


class Resolution(NamedTuple):
    """What a card is about to do. Arrays are (block, lane), or (block, seat, lane)."""

    card: Memory
    """Its index in the rules file's `cards`."""
    all_tied: Memory
    winners: Memory
    losers: Memory
    """Nobody is both."""


class CardProbe(ABC):
    """For a game whose rules have `cards`, each with a `name` and `copies`, one resolved each round."""

    phase: int
    """The chance step that resolves the round's card. It comes even with no deck."""

    @abstractmethod
    def preview(self, states: Memory, rules: object, packed: Memory) -> Resolution: ...

    @abstractmethod
    def void(self, states: Memory) -> None:
        """Make the card that is about to resolve do nothing."""


class RosterProbe(ABC):
    """For a game in which each seat is dealt a character."""

    noun: str

    @abstractmethod
    def names(self, rules: object) -> list[str]: ...

    @abstractmethod
    def dealt(self, states: Memory) -> Memory:
        """(block, seat, lane): an index into `names`."""


class Solution(NamedTuple):
    """An exact answer, with a table of best play that is short enough to print."""

    figures: dict[str, float]
    meanings: dict[str, str]
    seats: list[float]
    policy: list[dict[str, Any]]
    title: str
    columns: list[str]
    rows: list[list[str]]
    note: str
