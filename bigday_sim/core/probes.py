"""What a game may offer the studies, besides its rules. `states` are blocks paused in play."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from bigday_sim.compiler.layout import Memory


class Resolution(NamedTuple):
    """What a card did in a step. Arrays are (block, lane), or (block, seat, lane)."""

    resolved: Memory
    card: Memory
    """Its index in the rules file's `cards`."""
    all_tied: Memory
    winners: Memory
    losers: Memory
    """Nobody is both. If a card treats everyone alike but for the amounts, these gained the most and the least."""
    rewarded: Memory
    """How many players were."""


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
    def void(self, states: Memory, cards: Memory) -> None:
        """Make a card of each game do nothing from now on, with all its copies. `cards` is (block, lane)."""

    @abstractmethod
    def blank(self, card: Mapping[str, Any]) -> dict[str, Any]:
        """The values of a card that takes the same place in the deck, and does nothing."""


class ZoneProbe(ABC):
    """For a game whose `cards` move between zones, and come to be a player's."""

    verb: str
    """The move by which a player chooses to use a card, if there is one."""

    @abstractmethod
    def counts(self, states: Memory, cards: int) -> Memory:
        """(block, lane, zone, card)."""

    @abstractmethod
    def owners(self) -> Memory:
        """By zone: its seat, or -1 if it is shared."""

    @abstractmethod
    def uses(self, cards: int) -> Memory:
        """(move, card): whether the move is the `verb` with that card."""

    @abstractmethod
    def swap(self, states: Memory, games: tuple[Memory, Memory], zones: Memory, card: int, others: Memory) -> None:
        """In these (blocks, lanes), put other cards where this one would next be taken from. `redeal` must follow."""

    def blank(self, card: Mapping[str, Any]) -> dict[str, Any]:
        """The card with every column at its default."""
        return {"name": card["name"], "copies": card["copies"]}


Changes: TypeAlias = dict[str, Any]
Ladder: TypeAlias = list[Changes]
"""New values for a card's keys, from the smallest change to the largest."""


PRINTABLE = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100, 150, 200, 300, 500, 1000)
"""Numbers that a designer would print on a card."""


def printable_below(number: int) -> list[int]:
    """The nearest first, down to 1."""
    return [each for each in reversed(PRINTABLE) if each < number]


def printable_above(number: int, count: int) -> list[int]:
    return [each for each in PRINTABLE if each > number][:count]


class Remedies(ABC):
    """What may be tried, to mend what a verdict has flagged. Ladders come in the order in which they are preferred."""

    seat_bonuses: Sequence[str]
    """Options that have an amount for each seat, from the one that a designer would rather use."""

    def other_set_ups(self, model: Any) -> Iterator[Changes]:
        """New values for the options, which may level the seats where no bonus does."""
        return iter(())

    @abstractmethod
    def weaker(self, card: Mapping[str, Any]) -> Iterator[Ladder]:
        """For a card that does too much. No rung leaves it with no effect."""

    @abstractmethod
    def livelier(self, card: Mapping[str, Any]) -> Iterator[Ladder]:
        """For a card that does too little. Every rung is tried, so they should be short."""


class SheetPart(NamedTuple):
    path: str
    """Its place in the rules."""
    name: str
    label: str
    """What the drawn sheet shows in it. The rest say where, in rows down and in units of about a row's height
    across."""
    heading: str
    left: float
    row: int
    width: float


class SheetProbe(ABC):
    """For a game in which each player fills in a sheet."""

    @abstractmethod
    def parts(self, rules: Any) -> list[SheetPart]: ...

    @abstractmethod
    def filled(self, states: Memory, rules: Any) -> Memory:
        """(block, part, seat, lane)."""

    @abstractmethod
    def unspent(self, states: Memory, rules: Any) -> dict[str, Memory]:
        """For things that can be saved up, (block, 2, seat, lane): how many are left, and how many were gained."""


class Tip(NamedTuple):
    topic: str
    text: str
    moves: Callable[[Memory], Memory]
    """For blocks in which someone is to move: the moves that follow it, in a form that can be and-ed with `legal`."""
    rivals: str = ""
    """Of tips that share this name, only the one that is followed most is given."""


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


@dataclass(frozen=True, kw_only=True)
class Probes:
    """All that a game offers. A study leaves out whatever it has no probe for."""

    cards: CardProbe | None = None
    zones: ZoneProbe | None = None
    roster: RosterProbe | None = None
    remedies: Remedies | None = None
    sheet: SheetProbe | None = None
    tips: tuple[Tip, ...] = ()
    areas: Mapping[str, frozenset[int]] = field(default_factory=dict)
    """Named sets of moves, which a bot can be forbidden."""
    solve: Callable[[Any], Solution] | None = None
    """It takes a `Setup`."""
