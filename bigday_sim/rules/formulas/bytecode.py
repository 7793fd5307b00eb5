"""A formula as instructions for a stack machine on lanes. They are data, so a new formula compiles nothing.

The top of the stack is kept in a register. Each instruction fetches an operand, and combines it with the top.
"""

from collections.abc import Mapping
from typing import TypeAlias

from bigday_sim.compiler.lanes import as_ints
from bigday_sim.compiler.layout import Ints, Short, Struct, array
from bigday_sim.rules.formulas.parser import MAX_DEPTH
from bigday_sim.rules.formulas.tree import COMPARISONS, Node, build

END, PUSH, ADD, SUBTRACT, MULTIPLY, DIVIDE, LOWER, HIGHER, MAGNITUDE, SELECT = range(10)
EQUAL, UNEQUAL, LESS, AT_MOST, MORE, AT_LEAST = range(10, 16)
OPERATIONS = {"+": ADD, "-": SUBTRACT, "*": MULTIPLY, "/": DIVIDE, "min": LOWER, "max": HIGHER}
OPERATIONS |= {"and": LOWER, "or": HIGHER, **dict(zip(COMPARISONS, range(EQUAL, AT_LEAST + 1), strict=True))}
NUMBER, STACK, FIRST_MEASURE = range(3)
"""Where an operand comes from. A game numbers its own kinds of measure from the last."""
OWN, LEFT, RIGHT, AT_ROUND_START = range(4)

Code: TypeAlias = list[tuple[int, int, int, int]]
Sources: TypeAlias = Mapping[str, Node | tuple[int, int]]
"""For each measure: a formula of other measures, or its kind and an argument."""


class Instruction(Struct):
    operation: Short
    source: Short
    argument: Short
    sheet: Short


class Stack(Struct):
    values: list[Ints] = array(3 * MAX_DEPTH)


def assemble(node: Node, sources: Sources) -> Code:
    return [*_applied(PUSH, node, OWN, sources), (END, NUMBER, 0, OWN)]


def _applied(operation: int, node: Node, sheet: int, sources: Sources) -> Code:
    """Instructions that combine the node's value with the top of the stack."""
    if node.op == "number":
        return [(operation, NUMBER, node.number, OWN)]
    if node.op == "measure":
        source = sources[node.name]
        return (
            _applied(operation, source, sheet, sources) if isinstance(source, Node) else [(operation, *source, sheet)]
        )
    if node.op in ("left", "right"):
        return _applied(operation, node.parts[0], LEFT if node.op == "left" else RIGHT, sources)
    if node.op == "not":
        node = build("=", node.parts[0], 0)
    code = _applied(PUSH, node.parts[0], sheet, sources)
    if node.op == "gained":
        code += _applied(SUBTRACT, node.parts[0], AT_ROUND_START, sources)
    for part in node.parts[1:]:
        code += _applied(OPERATIONS.get(node.op, PUSH), part, sheet, sources)
    if node.op in ("abs", "if"):
        code.append((MAGNITUDE, NUMBER, 0, OWN) if node.op == "abs" else (SELECT, STACK, 0, OWN))
    return code if operation == PUSH else [*code, (operation, STACK, 0, OWN)]


def combined(operation: int, top: Ints, operand: Ints) -> Ints:
    """Compiled."""
    if operation == ADD:
        return top + operand
    if operation == SUBTRACT:
        return top - operand
    if operation == MULTIPLY:
        return top * operand
    if operation == DIVIDE:
        return top // operand
    if operation == LOWER:
        return min(top, operand)
    if operation == HIGHER:
        return max(top, operand)
    if operation == MAGNITUDE:
        return abs(top)
    if operation in (EQUAL, UNEQUAL):
        return as_ints(top == operand) ^ (operation == UNEQUAL)
    if operation in (LESS, AT_LEAST):
        return as_ints(top < operand) ^ (operation == AT_LEAST)
    return as_ints(top > operand) ^ (operation == AT_MOST)
