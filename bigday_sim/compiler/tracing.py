"""Compiles a function that has no loops or branches at run time, in milliseconds and without Numba.

The function is run once, as plain Python, on stand-ins for its records. Each thing that it does with their numbers is
written down as an instruction. So Python's own loops and `if`s unfold, and can follow a card's formula. On lanes it may
use operators, `where`, `as_ints`, and NumPy's `minimum`, `maximum` and `clip`.
"""

import operator
import threading
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from itertools import count
from typing import Any, NamedTuple, TypeVar, cast, get_type_hints

import numpy as np
from llvmlite import ir
from numpy.lib.mixins import NDArrayOperatorsMixin

from bigday_sim.compiler.instructions import BYTES, ENTRY_POINT, I1, I16, I32, I64, SHORTS, divide_down, spread
from bigday_sim.compiler.layout import Address, Array, Layout, Number, Record, layout_of
from bigday_sim.compiler.look_ups import look_up
from bigday_sim.compiler.native import load_module

Shape = TypeVar("Shape")
MASKS = ir.VectorType(I1, SHORTS.count)
ARITHMETIC = {"add": "add", "subtract": "sub", "multiply": "mul", "left_shift": "shl", "right_shift": "ashr"}
LOGIC = {"bitwise_and": "and_", "bitwise_or": "or_"}
COMPARISONS = {"equal": "==", "not_equal": "!=", "less": "<", "less_equal": "<=", "greater": ">", "greater_equal": ">="}


class Traced(NamedTuple):
    """`function(given, ...)`, as an entry point that takes the rest: up to four Structs or ints, as annotated."""

    function: Callable[..., None]
    given: Hashable


_lock = threading.Lock()
_compiled: dict[Traced, Address] = {}
_numbers = count()


def compile_traced(wanted: Sequence[Traced]) -> list[Address]:
    """Each is compiled only once in a process, so rules that differ in one card share the rest."""
    with _lock:
        symbols = {each: f"traced_{next(_numbers)}" for each in wanted if each not in _compiled}
        if symbols:
            module = ir.Module()
            for each, symbol in symbols.items():
                _trace(each, ir.Function(module, ENTRY_POINT, symbol))
            _compiled.update(zip(symbols, load_module(str(module), list(symbols.values())), strict=True))
        return [_compiled[each] for each in wanted]


def _trace(traced: Traced, entry: ir.Function) -> None:
    entry.attributes.add("nounwind")
    trace = Trace(ir.IRBuilder(entry.append_basic_block()))
    hints = [hint for name, hint in get_type_hints(traced.function).items() if name != "return"]
    arguments = [
        Value(trace, trace.emit("ptrtoint", pointer, I64)) if hint is int else StandIn(trace, layout_of(hint), pointer)
        for hint, pointer in zip(hints[1:], entry.args, strict=False)
    ]
    traced.function(traced.given, *arguments)
    trace.builder.ret(I32(0))


class Trace:
    """The instructions so far. One that is asked for again is not repeated."""

    def __init__(self, builder: ir.IRBuilder) -> None:
        self.builder = builder
        self._emitted: dict[Hashable, ir.Value] = {}

    def emit(self, operation: str | Callable[..., ir.Value], *operands: Any) -> ir.Value:
        """`operation` names a method of the builder, or is a function that takes the builder first."""
        key = operation, *(id(each) if isinstance(each, ir.Value | ir.Type) else each for each in operands)
        if key not in self._emitted:
            function = getattr(ir.IRBuilder, operation) if isinstance(operation, str) else operation
            self._emitted[key] = function(self.builder, *operands)
        return self._emitted[key]

    def number(self, value: Any, kind: ir.Type) -> ir.Value:
        """A Value or a constant, as SHORTS or as I64. A condition counts as 0 or 1."""
        if not isinstance(value, Value):
            return _constant(int(np.ravel(value)[0]), kind is SHORTS)
        if value.code.type == kind:
            return value.code
        if value.is_condition and value.has_lanes == (kind is SHORTS):
            return self.emit("zext", value.code, kind)
        return self.emit(spread, self.emit("trunc", self.number(value, I64), I16), SHORTS)

    def condition(self, value: Any, kind: ir.Type) -> ir.Value:
        if isinstance(value, Value) and value.is_condition and value.has_lanes == (kind is SHORTS):
            return value.code
        return self.emit("icmp_signed", "!=", self.number(value, kind), self.number(0, kind))

    def combine(self, operation: str, first: Any, second: Any) -> ir.Value:
        kind = _kind_for(first, second)
        if operation in LOGIC and _is_condition(first) and _is_condition(second):
            return self.emit(LOGIC[operation], self.condition(first, kind), self.condition(second, kind))
        left, right = self.number(first, kind), self.number(second, kind)
        if operation in COMPARISONS:
            return self.emit("icmp_signed", COMPARISONS[operation], left, right)
        if operation in ("minimum", "maximum"):
            is_chosen = self.emit("icmp_signed", "<" if operation == "minimum" else ">", left, right)
            return self.emit("select", is_chosen, left, right)
        if operation == "floor_divide":
            return self.emit(divide_down if isinstance(second, Value) else _divide_by_constant, left, right)
        return self.emit((ARITHMETIC | LOGIC)[operation], left, right)

    def choose(self, condition: Any, then: Any, otherwise: Any) -> ir.Value:
        kind = _kind_for(condition, then, otherwise)
        test = self.condition(condition, _kind_for(condition))
        return self.emit("select", test, self.number(then, kind), self.number(otherwise, kind))


def _is_condition(value: Any) -> bool:
    return value.is_condition if isinstance(value, Value) else np.asarray(value).dtype == bool


def _kind_for(*values: Any) -> ir.Type:
    has_lanes = any(each.has_lanes if isinstance(each, Value) else np.ndim(each) for each in values)
    return SHORTS if has_lanes else I64


@cache
def _constant(number: int, has_lanes: bool) -> ir.Value:
    """Lanes wrap round, so a result that fits is right even if a step on the way to it does not."""
    return SHORTS(number & 0xFFFF) if has_lanes else I64(number)


def _divide_by_constant(builder: ir.IRBuilder, value: ir.Value, divisor: ir.Value) -> ir.Value:
    """LLVM makes this a multiplication. The divisor must be above 0."""
    towards_zero = builder.sdiv(value, divisor)
    too_high = builder.icmp_signed(">", builder.mul(towards_zero, divisor), value)
    return builder.sub(towards_zero, builder.zext(too_high, value.type))


class Value(NDArrayOperatorsMixin):
    """A number that is known only at run time. NumPy hands its operations on one to these two methods."""

    def __init__(self, trace: Trace, code: ir.Value) -> None:
        self.trace, self.code = trace, code
        self.has_lanes, self.is_condition = isinstance(code.type, ir.VectorType), code.type in (I1, MASKS)

    def __array_ufunc__(self, function: np.ufunc, method: str, *operands: Any, **options: Any) -> "Value":
        if function is np.absolute:
            return np.maximum(operands[0], 0 - self)
        return Value(self.trace, self.trace.combine(function.__name__, *operands))

    def __array_function__(self, function: Any, kinds: Any, operands: tuple[Any, ...], options: Any) -> "Value":
        if function is np.where:
            return Value(self.trace, self.trace.choose(*operands))
        if function is np.clip:
            return np.minimum(np.maximum(operands[0], operands[1]), operands[2])
        if function is np.broadcast_to:
            return Value(self.trace, self.trace.number(self, SHORTS))
        return NotImplemented

    def astype(self, _: Any) -> "Value":
        return self

    def __bool__(self) -> bool:
        raise TypeError("A traced function cannot branch on a number that is known only at run time: use where().")


class StandIn:
    """A record or an array. A field is read from memory once, so a function must not write what it reads by another
    name."""

    def __init__(self, trace: Trace, layout: Layout, pointer: ir.Value, offset: int = 0, changes: Any = None) -> None:
        vars(self)["_place"] = _Place(trace, layout, pointer, offset, changes)

    def __getattr__(self, name: str) -> Any:
        return _place_of(self).field(name).read()

    def __setattr__(self, name: str, value: Any) -> None:
        _place_of(self).field(name).write(value)

    def __getitem__(self, index: Any) -> Any:
        place = _place_of(self)
        if _kind_for(index) is SHORTS:
            table, indices = place.trace.emit(_advance, place.pointer, place.offset), place.trace.number(index, SHORTS)
            return Value(place.trace, place.trace.emit(look_up, table, len(self), indices))
        return place.item(index).read()

    def __setitem__(self, index: Any, value: Any) -> None:
        _place_of(self).item(index).write(value)

    def __len__(self) -> int:
        return cast(Array, _place_of(self).layout).length


def copy_of(record: Shape) -> Shape:
    """A record whose fields can be changed without touching memory. It costs nothing at run time."""
    return cast(Shape, StandIn(*_place_of(record)._replace(changes={})))


def records_at(struct: type[Shape], address: Any, index: Any) -> Shape:
    """As `pointers.at`."""
    first = _Place(
        address.trace, Array(layout_of(cast(type, struct)), 1), address.trace.emit("inttoptr", address.code, BYTES)
    )
    return first.item(index).read()


def _place_of(record: Any) -> "_Place":
    return vars(record)["_place"]


class _Place(NamedTuple):
    trace: Trace
    layout: Layout
    pointer: ir.Value
    offset: int = 0
    changes: dict[int, Any] | None = None
    """For a part of a copy: by offset, the numbers that have been written."""

    def field(self, name: str) -> "_Place":
        record = cast(Record, self.layout)
        offset = record.dtype.fields[name][1]  # type: ignore[index]
        return self._replace(layout=dict(record.fields)[name], offset=self.offset + offset)

    def item(self, index: Any) -> "_Place":
        item = cast(Array, self.layout).item
        if not isinstance(index, Value):
            return self._replace(layout=item, offset=self.offset + operator.index(index) * item.dtype.itemsize)
        distance = self.trace.combine("multiply", index, item.dtype.itemsize)
        return self._replace(layout=item, pointer=self.trace.emit(_advance, self.pointer, distance))

    def read(self) -> Any:
        if not isinstance(self.layout, Number):
            return StandIn(*self)
        if self.changes and self.offset in self.changes:
            return self.changes[self.offset]
        stored = Value(self.trace, self.trace.emit(_load, self.pointer, self.offset, self.layout))
        return stored != 0 if self.layout.element == "bool" else stored

    def write(self, value: Any) -> None:
        """Only lanes are ever written."""
        if self.changes is not None:
            self.changes[self.offset] = value
            return
        builder = self.trace.builder
        cell = builder.bitcast(_advance(builder, self.pointer, self.offset), SHORTS.as_pointer())
        builder.store(self.trace.number(value, SHORTS), cell, align=1)


def _advance(builder: ir.IRBuilder, pointer: ir.Value, distance: int | ir.Value) -> ir.Value:
    return builder.gep(pointer, [I64(distance) if isinstance(distance, int) else distance])


def _load(builder: ir.IRBuilder, pointer: ir.Value, offset: int, number: Number) -> ir.Value:
    kind = SHORTS if number.lanes else ir.IntType(8 * number.dtype.itemsize)
    value = builder.load(builder.bitcast(_advance(builder, pointer, offset), kind.as_pointer()), align=1)
    return value if number.lanes else builder.sext(value, I64)
