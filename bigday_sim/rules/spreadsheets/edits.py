"""Changes to one sheet, in terms that suit any format."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from bigday_sim.rules.spreadsheets.cells import Merge, Place

Value: TypeAlias = str | int | bool
"""An empty string clears a cell. Text is always text, and never a formula."""


class NewRow(NamedTuple):
    after: int
    """The row that it goes below. Several that go below one row keep their order."""
    like: int | None
    """The row whose formatting it takes."""
    cells: dict[int, Value]
    """By column."""


@dataclass
class Edits:
    """Every row and place is one of the sheet as it was."""

    cells: dict[Place, Value] = field(default_factory=dict)
    removed_rows: set[int] = field(default_factory=set)
    new_rows: list[NewRow] = field(default_factory=list)
    unmerged: list[Merge] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.cells or self.removed_rows or self.new_rows)
