"""A formula as instructions for a stack machine on lanes. They are data, so a new formula compiles nothing.

The top of the stack is kept in a register. Each instruction fetches an operand, and combines it with the top.
"""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias, cast

from bigday_sim.compiler.lanes import as_ints
from bigday_sim.compiler.layout import Ints, Short, Struct, array
from bigday_sim.rules.formulas.parser import MAX_DEPTH
from bigday_sim.rules.formulas.tree import COMPARISONS, Node, build

END, PUSH, ADD, MULTIPLY, DIVIDE, LOWER, HIGHER, MAGNITUDE, SELECT = range(9)
EQUAL, UNEQUAL, LESS, AT_MOST, MORE, AT_LEAST = range(9, 15)
REPEAT = 15
"""It goes back over as many steps as its argument says, until they have been run for EACH_PLAYER."""
OPERATIONS = {"*": MULTIPLY, "/": DIVIDE, "min": LOWER, "max": HIGHER}
OPERATIONS |= {"and": LOWER, "or": HIGHER, **dict(zip(COMPARISONS, range(EQUAL, AT_LEAST + 1), strict=True))}
NUMBER, STACK, FIRST_MEASURE = range(3)
"""Where an operand comes from. A game numbers its own kinds of measure from the last."""
OWN, LEFT, RIGHT, AT_ROUND_START, BEFORE_THE_DIE, EACH_PLAYER = range(6)
NO_CAP = 2**15 - 1
BATCH = 6
FOLDS = {"most": (HIGHER, -NO_CAP), "least": (LOWER, NO_CAP), "total": (ADD, 0)}
"""How the players' values are combined, and the value to start from."""

Code: TypeAlias = list["Step"]
Sources: TypeAlias = Mapping[str, Node | tuple[int, int]]
"""For each measure: a formula of other measures, or its kind and an argument."""


class Step(NamedTuple):
    operation: int
    source: int = NUMBER
    argument: int = 0
    sheet: int = OWN
    scale: int = 1
    offset: int = 0
    cap: int = NO_CAP
    """A measure is read as `min(measure * scale + offset, cap)`, which saves most formulas half their steps."""


class Instruction(Struct):
    """A `Step`, as compiled code reads it."""

    operation: Short
    source: Short
    argument: Short
    sheet: Short
    scale: Short
    offset: Short
    cap: Short


class Single(Struct):
    """A formula's value on one sheet."""

    values: list[Ints] = array(1)


class Batch(Struct):
    """Its values on several sheets. They share the reading of each instruction, which costs more than its sums."""

    values: list[Ints] = array(BATCH)


class Stack(Struct):
    levels: list[Batch] = array(3 * MAX_DEPTH + 1)


class Program:
    """Formulas one after another. Each is known by its place, which is never 0."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self.steps: Code = [Step(END)]
        self.places: dict[Node, int] = {}

    def place_of(self, tree: Node) -> int:
        if tree not in self.places:
            self.places[tree] = len(self.steps)
            self.steps += assemble(tree, self._sources)
        return self.places[tree]


def assemble(node: Node, sources: Sources) -> Code:
    return [*_applied(PUSH, node, OWN, sources), Step(END)]


def _applied(operation: int, node: Node, sheet: int, sources: Sources) -> Code:
    """Instructions that combine the node's value with the top of the stack."""
    terms, offset = _as_sum(node, sheet, 1, sources)
    if not terms:
        return [Step(operation, NUMBER, _wrapped(offset))]
    code: Code = []
    for term, its_sheet, scale in terms:
        steps = _term(term, its_sheet, sources)
        if term.op == "measure":
            steps, offset = [steps[0]._replace(scale=_wrapped(scale), offset=_wrapped(offset))], 0
        elif scale != 1:
            steps.append(Step(MULTIPLY, NUMBER, _wrapped(scale)))
        code += _joined(ADD, steps) if code else steps
    if offset:
        code.append(Step(ADD, NUMBER, _wrapped(offset)))
    return _joined(operation, code)


def _joined(operation: int, code: Code) -> Code:
    if not code[1:]:
        return [code[0]._replace(operation=operation)]
    return code if operation == PUSH else [*code, Step(operation, STACK)]


def _as_sum(node: Node, sheet: int, scale: int, sources: Sources) -> tuple[list[tuple[Node, int, int]], int]:
    """Terms, each with the sheet that it reads and its factor, and a number to add."""
    first, last = node.parts[0] if node.parts else node, node.parts[-1] if node.parts else node
    if node.op == "number":
        return [], scale * node.number
    if node.op == "measure" and isinstance(definition := sources[node.name], Node):
        parts = [(definition, sheet, scale)]
    elif node.op in ("+", "-"):
        parts = [(first, sheet, scale), (last, sheet, scale if node.op == "+" else -scale)]
    elif node.op in ("gained", "new"):
        parts = [(first, sheet, scale), (first, AT_ROUND_START if node.op == "gained" else BEFORE_THE_DIE, -scale)]
    elif node.op in ("left", "right"):
        parts = [(first, LEFT if node.op == "left" else RIGHT, scale)]
    elif node.op == "*" and "number" in (first.op, last.op):
        parts = [(last, sheet, scale * first.number) if first.op == "number" else (first, sheet, scale * last.number)]
    else:
        return [(node, sheet, scale)], 0
    sums = [_as_sum(*part, sources) for part in parts]
    return [term for terms, _ in sums for term in terms], sum(offset for _, offset in sums)


def _term(node: Node, sheet: int, sources: Sources) -> Code:
    if node.op == "measure":
        kind, argument = cast(tuple[int, int], sources[node.name])
        return [Step(PUSH, kind, argument, sheet)]
    if node.op in FOLDS:
        operation, start = FOLDS[node.op]
        for_each = _applied(operation, node.parts[0], EACH_PLAYER, sources)
        return [Step(PUSH, NUMBER, start), *for_each, Step(REPEAT, NUMBER, len(for_each))]
    if node.op == "not":
        node = build("=", node.parts[0], 0)
    code = _applied(PUSH, node.parts[0], sheet, sources)
    for part in node.parts[1:]:
        if node.op == "min" and part.op == "number" and not code[1:] and code[0].source >= FIRST_MEASURE:
            code = [code[0]._replace(cap=min(code[0].cap, part.number))]
        else:
            code += _applied(OPERATIONS.get(node.op, PUSH), part, sheet, sources)
    return code + {"abs": [Step(MAGNITUDE)], "if": [Step(SELECT, STACK)]}.get(node.op, [])


def _wrapped(number: int) -> int:
    """Lanes wrap round, so a result that fits is right even if a step on the way to it does not."""
    return (number + 2**15) % 2**16 - 2**15


def combine(operation: int, tops: list[Ints], operands: list[Ints]) -> None:
    """Compiled. The loops are inside the branches, so that a batch chooses its operation once."""
    count = len(tops)
    if operation == ADD:
        for n in range(count):
            tops[n] += operands[n]
    elif operation == MULTIPLY:
        for n in range(count):
            tops[n] *= operands[n]
    elif operation == LOWER:
        for n in range(count):
            tops[n] = min(tops[n], operands[n])
    elif operation == HIGHER:
        for n in range(count):
            tops[n] = max(tops[n], operands[n])
    elif operation == MAGNITUDE:
        for n in range(count):
            tops[n] = abs(tops[n])
    elif operation == DIVIDE:
        for n in range(count):
            tops[n] //= operands[n]
    elif operation in (EQUAL, UNEQUAL):
        for n in range(count):
            tops[n] = as_ints(tops[n] == operands[n]) ^ (operation == UNEQUAL)
    elif operation in (LESS, AT_LEAST):
        for n in range(count):
            tops[n] = as_ints(tops[n] < operands[n]) ^ (operation == AT_LEAST)
    else:
        for n in range(count):
            tops[n] = as_ints(tops[n] > operands[n]) ^ (operation == AT_MOST)
