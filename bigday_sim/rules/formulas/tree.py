"""A formula as a tree."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
OVER_ALL = ("most", "least", "total")
SCOPES = ("left", "right", "gained", "new", *OVER_ALL)
"""They read a measure from other sheets: a neighbour's, everyone's, or the player's own as it was when the round began
or before the die was used."""


class Node(NamedTuple):
    op: str
    """`number`, `measure`, a sign, `and`, `or`, `not`, or a function's name. A leading minus is `0 - x`."""
    parts: tuple["Node", ...] = ()
    number: int = 0
    name: str = ""

    @property
    def is_condition(self) -> bool:
        if self.op in ("left", "right"):
            return self.parts[0].is_condition
        return self.op in (*COMPARISONS, "and", "or", "not")

    def walk(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.parts)

    @property
    def measures(self) -> list[str]:
        return [node.name for node in self.walk() if node.op == "measure"]

    def has(self, *ops: str) -> bool:
        return any(node.op in ops for node in self.walk())

    def with_calls(self, function: str, replace: Callable[["Node"], "Node"]) -> "Node":
        if self.op == function:
            return replace(self)
        return self._replace(parts=tuple(part.with_calls(function, replace) for part in self.parts))

    def with_measures(self, replace: Callable[["Node"], "Node"]) -> "Node":
        return self.with_calls("measure", replace)


def build(op: str, *parts: "Node | int") -> Node:
    return Node(op, tuple(Node("number", number=part) if isinstance(part, int) else part for part in parts))
