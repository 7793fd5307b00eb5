"""What a formula comes to, on lanes. It is traced, so each formula becomes machine code with no loop or branch."""

import operator
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Protocol

import numpy as np

from bigday_sim.compiler.lanes import as_ints, where
from bigday_sim.compiler.layout import Ints, Mask
from bigday_sim.rules.formulas.tree import Node

OF_SEVERAL: dict[str, Callable[[Ints, Ints], Ints]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "min": np.minimum,
    "max": np.maximum,
    "and": operator.and_,
    "or": operator.or_,
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
OVER_PLAYERS = {"most": OF_SEVERAL["max"], "least": OF_SEVERAL["min"], "total": OF_SEVERAL["+"]}


class Standpoint(Protocol):
    """Whose measures a formula reads, and as of when. The game supplies it."""

    def measure(self, name: str) -> Ints: ...

    def moved(self, scope: str) -> "Standpoint":
        """A neighbour's for `left` and `right`, and an earlier one for `gained` and `new`."""

    def rivals(self) -> Iterator[tuple["Standpoint", Mask]]:
        """For each other seat of the largest table: its standpoint, and whether anyone sits there."""


def value_of(node: Node, standpoint: Standpoint) -> Ints:
    if node.op == "number":
        return as_ints(node.number)
    if node.op == "measure":
        return standpoint.measure(node.name)
    if node.op in ("left", "right"):
        return value_of(node.parts[0], standpoint.moved(node.op))
    values = [value_of(part, standpoint) for part in node.parts]
    if node.op in OF_SEVERAL:
        return reduce(lambda first, second: _as_number(OF_SEVERAL[node.op](first, second)), values)
    if node.op in ("gained", "new"):
        return values[0] - value_of(node.parts[0], standpoint.moved(node.op))
    if node.op in OVER_PLAYERS:
        so_far = values[0]
        for rival, is_seated in standpoint.rivals():
            so_far = where(is_seated, OVER_PLAYERS[node.op](so_far, value_of(node.parts[0], rival)), so_far)
        return so_far
    if node.op == "if":
        return where(*values)
    return abs(values[0]) if node.op == "abs" else _as_number(values[0] == 0)


def _as_number(value: Ints) -> Ints:
    """NumPy works out a part that has no measure in it, and would add two truths as `or`."""
    return as_ints(value) if isinstance(value, np.ndarray) else value
