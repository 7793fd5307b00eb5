"""The lanes type. Every operator is one LLVM vector instruction, on any processor."""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils, errors
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin, lower_cast, models, register_model

from bigday_sim.compiler import lanes
from bigday_sim.compiler.cpu import HAS_AVX2, HAS_AVX512, WIDTH
from bigday_sim.compiler.instructions import I16, I32, I64, intrinsic, spread

Definition: TypeAlias = tuple[Any, Callable[..., Any]] | None
"""The result's type and `emit(context, builder, *values)`, or None for arguments that do not fit."""


class Lanes(types.Type):
    def __init__(self, element: str, scalar: Any, llvm_element: ir.Type) -> None:
        self.element, self.scalar = element, scalar
        self.vector = ir.VectorType(llvm_element, WIDTH)
        super().__init__(f"{element} lanes")

    def unify(self, context: Any, other: Any) -> Any:
        """A variable may start as a plain number and become lanes."""
        return self if isinstance(other, OPERANDS) and common(self, other, masks=True) == self else None


@register_model(Lanes)
class LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        super().__init__(manager, kind, kind.vector)


MASK = Lanes("bool", types.boolean, ir.IntType(1))
INTS = Lanes("int16", types.int16, I16)
WORDS = Lanes("uint32", types.uint32, I32)
FLOATS = Lanes("float32", types.float32, ir.FloatType())
BY_ELEMENT = {kind.element: kind for kind in (MASK, INTS, WORDS, FLOATS)}
OPERANDS = (Lanes, types.Integer, types.Boolean, types.Float)
CONSTANT_RANGE = {INTS: range(-(2**15), 2**15), WORDS: range(2**32)}


def define(function: Any, definition: Callable[..., Definition], *overloads: tuple[Any, ...]) -> None:
    """Teach Numba a function, for argument types that match one of `overloads` (by default, any)."""

    class Template(AbstractTemplate):
        prefer_literal = True  # so that `convert` can refuse a constant that does not fit

        def generic(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
            found = None if keywords else definition(*arguments)
            return found and signature(found[0], *arguments)

    def lower(context: Any, builder: ir.IRBuilder, typed: Any, values: tuple[ir.Value, ...]) -> Any:
        found = definition(*typed.args)
        assert found
        result = found[1](context, builder, *values)
        return context.get_dummy_value() if result is None else result

    infer_global(function)(Template)
    for overload in overloads or [(types.VarArg(types.Any),)]:
        lower_builtin(function, *overload)(lower)


def defines(function: Any, *overloads: tuple[Any, ...]) -> Callable[[Callable[..., Definition]], None]:
    return lambda definition: define(function, definition, *overloads)


def common(*operands: Any, masks: bool = False) -> Lanes:
    """The lanes type that holds all the operands."""
    if masks and all(kind == MASK or isinstance(kind, types.Boolean) for kind in operands):
        return MASK
    if any(kind == FLOATS or isinstance(kind, types.Float) for kind in operands):
        return FLOATS
    return WORDS if WORDS in operands else INTS


def convert(context: Any, builder: ir.IRBuilder, value: ir.Value, source: Any, target: Lanes) -> ir.Value:
    """Widen or narrow lanes, or spread a plain number over all of them."""
    if source == target:
        return value
    if not isinstance(source, Lanes):
        allowed = CONSTANT_RANGE.get(target)
        if isinstance(source, types.IntegerLiteral) and allowed and source.literal_value not in allowed:
            raise errors.TypingError(f"the constant {source.literal_value} does not fit in {target}")
        return spread(builder, context.cast(builder, value, source, target.scalar), target.vector)
    if target == MASK:
        return compare(builder, source, "!=", value, source.vector(None))
    if target == FLOATS:
        return (builder.sitofp if source == INTS else builder.uitofp)(value, target.vector)
    if source == FLOATS:
        name = "llvm.fptosi.sat" if target == INTS else "llvm.fptoui.sat"
        return intrinsic(builder, f"{name}.{mangle(target.vector)}.v{WIDTH}f32", target.vector, value)
    if source == WORDS:
        return builder.trunc(value, target.vector)
    return (builder.sext if source == INTS else builder.zext)(value, target.vector)


def compare(builder: ir.IRBuilder, kind: Lanes, sign: str, left: ir.Value, right: ir.Value) -> ir.Value:
    if kind == FLOATS:
        return (builder.fcmp_unordered if sign == "!=" else builder.fcmp_ordered)(sign, left, right)
    return (builder.icmp_signed if kind == INTS else builder.icmp_unsigned)(sign, left, right)


def mangle(kind: ir.Type) -> str:
    return f"v{WIDTH}{kind.element}" if isinstance(kind, ir.VectorType) else str(kind)


@lower_cast(types.Integer, Lanes)
@lower_cast(types.Boolean, Lanes)
@lower_cast(types.Float, Lanes)
@lower_cast(Lanes, Lanes)
def _cast(context: Any, builder: ir.IRBuilder, source: Any, target: Lanes, value: ir.Value) -> ir.Value:
    return convert(context, builder, value, source, target)


@defines(lanes.where)
def _where(condition: Any, then: Any, otherwise: Any) -> Definition:
    kind = common(then, otherwise, masks=True)

    def emit(context: Any, builder: ir.IRBuilder, *values: ir.Value) -> ir.Value:
        conversions = zip(values, (condition, then, otherwise), (MASK, kind, kind), strict=True)
        return builder.select(*(convert(context, builder, *each) for each in conversions))

    return (kind, emit) if all(isinstance(each, OPERANDS) for each in (condition, then, otherwise)) else None


def _conversion(target: Lanes) -> Callable[[Any], Definition]:
    def definition(source: Any) -> Definition:
        if not isinstance(source, OPERANDS):
            return None
        return target, lambda context, builder, value: convert(context, builder, value, source, target)

    return definition


define(lanes.as_ints, _conversion(INTS))
define(lanes.as_words, _conversion(WORDS))
define(lanes.as_floats, _conversion(FLOATS))
define(lanes.lane_numbers, lambda: (INTS, lambda *_: INTS.vector(list(range(WIDTH)))))


@defines(lanes.to_bits)
def _to_bits(condition: Any) -> Definition:
    def emit(_: Any, builder: ir.IRBuilder, mask: ir.Value) -> ir.Value:
        return builder.zext(builder.bitcast(mask, ir.IntType(WIDTH)), I64)

    return (types.int64, emit) if condition == MASK else None


@defines(lanes.anywhere)
def _anywhere(condition: Any) -> Definition:
    def emit(_: Any, builder: ir.IRBuilder, mask: ir.Value) -> ir.Value:
        return intrinsic(builder, f"llvm.vector.reduce.or.v{WIDTH}i1", ir.IntType(1), mask)

    return (types.boolean, emit) if condition == MASK else None


@defines(lanes.in_lane)
def _in_lane(kind: Any, lane: Any) -> Definition:
    def emit(_: Any, builder: ir.IRBuilder, value: ir.Value, index: ir.Value) -> ir.Value:
        return builder.extract_element(value, builder.and_(index, index.type(WIDTH - 1)))

    return (kind.scalar, emit) if isinstance(kind, Lanes) and isinstance(lane, types.Integer) else None


@defines(lanes.weigh_pair)
def _weigh_pair(kind: Any, weights_kind: Any) -> Definition:
    def emit(_: Any, builder: ir.IRBuilder, pair: ir.Value, weights: ir.Value) -> ir.Value:
        words = builder.insert_element(ir.VectorType(I32, WIDTH // 2)(None), weights, I32(0))
        both = builder.bitcast(builder.shuffle_vector(words, words, words.type(None)), INTS.vector)
        if HAS_AVX2:
            name = "llvm.x86.avx512.pmaddubs.w.512" if HAS_AVX512 else "llvm.x86.avx2.pmadd.ub.sw"
            as_bytes = ir.VectorType(ir.IntType(8), 2 * WIDTH)
            return intrinsic(builder, name, INTS.vector, *(builder.bitcast(each, as_bytes) for each in (pair, both)))
        byte = INTS.vector(8)
        low = builder.mul(builder.and_(pair, INTS.vector(127)), builder.ashr(builder.shl(both, byte), byte))
        return builder.add(low, builder.mul(builder.lshr(pair, byte), builder.ashr(both, byte)))

    return (INTS, emit) if kind == INTS and weights_kind == types.int32 else None


def _bit_count(name: str, *flags: ir.Value) -> Callable[[Any], Definition]:
    def definition(kind: Any) -> Definition:
        def emit(_: Any, builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
            return intrinsic(builder, f"{name}.{mangle(value.type)}", value.type, value, *flags)

        fits = kind in (INTS, WORDS) or isinstance(kind, types.Integer)
        return (types.unliteral(kind), emit) if fits else None

    return definition


define(lanes.count_bits, _bit_count("llvm.ctpop"))
define(lanes.lowest_bit, _bit_count("llvm.cttz", cgutils.false_bit))


def _refuse_branching(*arguments: Any) -> Definition:
    if any(isinstance(kind, Lanes) for kind in arguments):
        raise errors.TypingError(
            "lanes hold many games, so `if`, `and`, `or` and `not` cannot test them: "
            "use where(...), anywhere(...), &, | and ~"
        )
    return None


for _test in bool, operator.not_:
    define(_test, _refuse_branching, (Lanes,))
