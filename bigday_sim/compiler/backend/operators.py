"""Python's operators on lanes, with NumPy's meaning."""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir

from bigday_sim.compiler.backend.vectors import (
    FLOATS,
    INTS,
    MASK,
    OPERANDS,
    WORDS,
    Definition,
    Lanes,
    common,
    compare,
    convert,
    define,
)
from bigday_sim.compiler.instructions import divide_down

Emit: TypeAlias = Callable[[ir.IRBuilder, Lanes, ir.Value, ir.Value], ir.Value]
WITH_LANES = [(Lanes, other) for other in OPERANDS] + [(other, Lanes) for other in OPERANDS[1:]]
NUMBERS, INTEGERS, BITS = (INTS, WORDS, FLOATS), (INTS, WORDS), (MASK, INTS, WORDS)


def binary(function: Any, kinds: tuple[Lanes, ...], emit: Emit, result: Lanes | None = None) -> None:
    def definition(*operands: Any) -> Definition:
        if len(operands) != 2 or not all(isinstance(each, OPERANDS) for each in operands):
            return None
        kind = FLOATS if kinds == (FLOATS,) else common(*operands, masks=MASK in kinds)
        if kind not in kinds or not any(isinstance(each, Lanes) for each in operands):
            return None

        def lower(context: Any, builder: ir.IRBuilder, left: ir.Value, right: ir.Value) -> ir.Value:
            left = convert(context, builder, left, operands[0], kind)
            return emit(builder, kind, left, convert(context, builder, right, operands[1], kind))

        return result or kind, lower

    define(function, definition, *WITH_LANES)
    if in_place := getattr(operator, "i" + function.__name__.rstrip("_"), None):
        define(in_place, definition, *WITH_LANES)


def instruction(name: str) -> Emit:
    return lambda builder, kind, left, right: getattr(builder, f"f{name}" if kind == FLOATS else name)(left, right)


def comparison(sign: str) -> Emit:
    return lambda builder, kind, left, right: compare(builder, kind, sign, left, right)


def extreme(sign: str) -> Emit:
    return lambda builder, kind, a, b: builder.select(compare(builder, kind, sign, a, b), a, b)


def shift(left: bool) -> Emit:
    """LLVM leaves a shift past the width undefined; here every bit falls off."""

    def emit(builder: ir.IRBuilder, kind: Lanes, value: ir.Value, places: ir.Value) -> ir.Value:
        last = kind.vector(kind.scalar.bitwidth - 1)
        inside = builder.icmp_unsigned("<=", places, last)
        if kind == INTS and not left:
            return builder.ashr(value, builder.select(inside, places, last))
        return builder.select(inside, (builder.shl if left else builder.lshr)(value, places), kind.vector(0))

    return emit


def floor_divide(builder: ir.IRBuilder, kind: Lanes, value: ir.Value, divisor: ir.Value) -> ir.Value:
    """Rounds down, and gives 0 for a divisor of 0: idle lanes hold anything, and must not trap."""
    zero = kind.vector(0)
    by_zero = builder.icmp_unsigned("==", divisor, zero)
    divisor = builder.select(by_zero, kind.vector(1), divisor)
    if kind == WORDS:
        return builder.select(by_zero, zero, builder.udiv(value, divisor))
    return builder.select(by_zero, zero, divide_down(builder, value, divisor))


def remainder(builder: ir.IRBuilder, kind: Lanes, value: ir.Value, divisor: ir.Value) -> ir.Value:
    left = builder.sub(value, builder.mul(floor_divide(builder, kind, value, divisor), divisor))
    return builder.select(builder.icmp_unsigned("==", divisor, kind.vector(0)), kind.vector(0), left)


def unary(function: Any, kinds: tuple[Lanes, ...], emit: Callable[..., ir.Value]) -> None:
    def definition(*operands: Any) -> Definition:
        if len(operands) != 1 or operands[0] not in kinds:
            return None
        return operands[0], lambda _, builder, value: emit(builder, operands[0], value)

    define(function, definition, (Lanes,))


def negate(builder: ir.IRBuilder, kind: Lanes, value: ir.Value) -> ir.Value:
    return instruction("sub")(builder, kind, kind.vector(None), value)


def magnitude(builder: ir.IRBuilder, kind: Lanes, value: ir.Value) -> ir.Value:
    return extreme(">")(builder, kind, value, negate(builder, kind, value))


for _name in "add", "sub", "mul":
    binary(getattr(operator, _name), NUMBERS, instruction(_name))
for _name in "and_", "or_", "xor":
    binary(getattr(operator, _name), BITS, instruction(_name))
for _name, _sign in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}.items():
    binary(getattr(operator, _name), NUMBERS, comparison(_sign), MASK)
binary(operator.truediv, (FLOATS,), instruction("div"))
binary(operator.floordiv, INTEGERS, floor_divide)
binary(operator.mod, INTEGERS, remainder)
binary(operator.lshift, INTEGERS, shift(left=True))
binary(operator.rshift, INTEGERS, shift(left=False))
binary(min, NUMBERS, extreme("<"))
binary(max, NUMBERS, extreme(">"))
unary(operator.invert, BITS, lambda builder, _, value: builder.not_(value))
unary(operator.neg, NUMBERS, negate)
unary(abs, (INTS, FLOATS), magnitude)
