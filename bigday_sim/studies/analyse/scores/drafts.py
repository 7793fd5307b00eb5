"""Games as a layout finds them, before they are checked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from bigday_sim.base.errors import InputError
from bigday_sim.rules.spreadsheets.cells import THOUSANDS, DateCell
from bigday_sim.studies.analyse.scores.headings import Role, heading_of
from bigday_sim.studies.analyse.scores.reading import MOST_NAMED
from bigday_sim.studies.analyse.scores.table import Column, Row, Table, value_of


class Entry(NamedTuple):
    """One player's part in one game."""

    score: float | None
    seat: int | None
    name: str = ""


@dataclass
class Draft:
    rows: list[Row]
    entries: list[Entry]

    @property
    def scores(self) -> list[float]:
        return [entry.score for entry in self.entries if entry.score is not None]


class Order(Enum):
    """What the file says of the entries' seats."""

    NOTHING = auto()
    SEATS = auto()
    SEATS_OR_PLACES = auto()


class Layout(NamedTuple):
    games: list[Draft]
    score_columns: list[Column]
    order: Order
    seat_columns: list[Column]
    """Empty if the seats are the order of the scores."""


class Faults:
    """Gathers the cells that cannot be read, so that one message names them all."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._lines: list[str] = []

    def add(self, row: Row, fault: str) -> None:
        self._lines.append(f"{self._table.noun.capitalize()} {row.label}: {fault}")

    def number(self, row: Row, column: Column) -> float | None:
        text = row.text(column)
        if text and row.number(column) is None:
            if isinstance(text, DateCell):
                self.add(row, f"the spreadsheet has made {column} a date; type the number again.")
            elif THOUSANDS.fullmatch(text):
                self.add(row, f"{column} is {text}, which countries read differently; write it without the separator.")
            else:
                self.add(row, f"{column} must be a number, not {text[:40]!r}.")
            return 0
        return row.number(column)

    def score(self, row: Row, columns: Sequence[Column]) -> float | None:
        """Several columns are added up."""
        numbers = [number for column in columns if (number := self.number(row, column)) is not None]
        return sum(numbers) if numbers else None

    def seat(self, row: Row, column: Column) -> int | None:
        text = row.text(column)
        seat = seat_in(text)
        if text and seat is None:
            self.add(row, f"{column} must be a seat, such as 1 or 2nd, not {text[:40]!r}; or see --read-as seats.")
        return seat

    def refuse(self) -> None:
        lines = self._lines[:MOST_NAMED]
        if more := len(self._lines) - len(lines):
            lines.append(f"and {more:,} more.")
        if lines:
            raise InputError("\n  ".join([f"{self._table.source} has scores that cannot be read:", *lines]))


def seat_in(text: str) -> int | None:
    """`2`, `2nd`, `second`, `P2` or `Seat 2`. A tied place may be written `=2` or `T2`."""
    text = re.sub(r"^'?[=#T]-?(?=\d)|(?<=\d)[=.]$", "", text)
    if (number := value_of(text)) is not None:
        return int(number) if number.is_integer() else None
    heading = heading_of(text)
    return heading.number if heading.role in (Role.UNKNOWN, Role.PLAYER, Role.SEAT, Role.PLACE) else None
