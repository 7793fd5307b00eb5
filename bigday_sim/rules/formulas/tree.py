"""A formula as a tree."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
SCOPES = ("left", "right", "gained")
"""They read a measure from another sheet: a neighbour's, or the player's own as the round began."""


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

    def with_measures(self, replace: Callable[["Node"], "Node"]) -> "Node":
        if self.op == "measure":
            return replace(self)
        return self._replace(parts=tuple(part.with_measures(replace) for part in self.parts))


def build(op: str, *parts: "Node | int") -> Node:
    return Node(op, tuple(Node("number", number=part) if isinstance(part, int) else part for part in parts))
