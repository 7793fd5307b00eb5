"""What a game may offer the studies, besides its rules. `states` are blocks paused in play."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, NamedTuple

from bigday_sim.compiler.layout import Memory


class Resolution(NamedTuple):
    """What a card did in a step. Arrays are (block, lane), or (block, seat, lane)."""

    slot: int
    """Which of the step's cards it is, as `void` takes it."""
    resolved: Memory
    card: Memory
    """Its index in the rules file's `cards`."""
    all_tied: Memory
    winners: Memory
    losers: Memory
    """Nobody is both."""


class CardProbe(ABC):
    """For a game whose rules have `cards`, each with a `name` and `copies`."""

    phases: tuple[int, ...]
    """The chance steps that resolve cards. The first ends every round, even with no deck."""

    @abstractmethod
    def forget(self, states: Memory) -> None:
        """Clear what the states hold about earlier resolutions."""

    @abstractmethod
    def resolutions(self, before: Memory, after: Memory, rules: object) -> Iterator[Resolution]: ...

    @abstractmethod
    def void(self, states: Memory, slot: int) -> None:
        """Make one of the cards that the next step resolves do nothing."""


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
