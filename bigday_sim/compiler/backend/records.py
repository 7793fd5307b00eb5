"""Records and arrays as pointers: fields, items and table look-ups."""

import operator
from functools import cache
from hashlib import sha256
from typing import Any

from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils, errors
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, lower_getattr_generic, lower_setattr_generic, models, register_model

from bigday_sim.base.errors import suggest
from bigday_sim.compiler.backend.vectors import (
    BY_ELEMENT,
    FLOATS,
    INTS,
    MASK,
    OPERANDS,
    WORDS,
    Definition,
    Lanes,
    common,
    convert,
    defines,
)
from bigday_sim.compiler.cpu import HAS_AVX2, HAS_AVX512
from bigday_sim.compiler.instructions import I64
from bigday_sim.compiler.layout import Array, Layout, Number, Record
from bigday_sim.compiler.look_ups import look_up_near_the_start


class Ref(types.Type):
    def __init__(self, layout: Array | Record, writable: bool) -> None:
        self.layout, self.writable = layout, writable
        kind = ("" if writable else "read-only ") + (layout.name if isinstance(layout, Record) else "array")
        super().__init__(f"{kind}#{sha256(repr(layout).encode()).hexdigest()[:12]}")


register_model(Ref)(models.OpaqueModel)


@cache
def type_of(layout: Layout, writable: bool = True) -> Any:
    if not isinstance(layout, Number):
        return Ref(layout, writable)
    return BY_ELEMENT[layout.element] if layout.lanes else from_dtype(layout.dtype)


def advance(builder: ir.IRBuilder, pointer: ir.Value, size: int, count: ir.Value | None = None) -> ir.Value:
    return builder.gep(pointer, [I64(size) if count is None else builder.mul(count, I64(size))], inbounds=True)


def load(context: Any, builder: ir.IRBuilder, pointer: ir.Value, layout: Layout) -> ir.Value:
    kind = type_of(layout)
    if isinstance(kind, Ref):
        return pointer
    stored = INTS if kind == MASK else kind
    value = builder.load(builder.bitcast(pointer, context.get_value_type(stored).as_pointer()), align=1)
    return convert(context, builder, value, stored, kind)


def store(context: Any, builder: ir.IRBuilder, pointer: ir.Value, layout: Layout, value: ir.Value, source: Any) -> None:
    kind = type_of(layout)
    if isinstance(kind, Ref):
        raise errors.TypingError("a record or an array cannot be assigned whole: assign its items")
    if isinstance(kind, Lanes):
        if isinstance(source, Lanes) and common(source, kind, masks=True) != kind:
            raise errors.TypingError(f"{source} do not fit in a field of {kind}: convert them first")
        value = convert(context, builder, value, source, kind)
        value = builder.zext(value, INTS.vector) if kind == MASK else value
    else:
        value = context.cast(builder, value, source, kind)
    stored = builder.store(value, builder.bitcast(pointer, value.type.as_pointer()), align=1)
    if kind in (WORDS, FLOATS) and HAS_AVX2 and not HAS_AVX512:
        stored.__class__ = WholeStore


class WholeStore(ir.StoreInstr):
    """Volatile, or LLVM turns `x = where(mask, y, x)` into AVX2's masked store, which is very slow on AMD."""

    def descr(self, text: list[str]) -> None:
        super().descr(text)
        text[-1] = text[-1].replace("store", "store volatile", 1)


def require_writable(ref: Ref) -> None:
    if not ref.writable:
        raise errors.TypingError("a bot may read the game and its rules, but not change them")


def field(builder: ir.IRBuilder, pointer: ir.Value, record: Any, name: str) -> tuple[ir.Value, Layout]:
    return advance(builder, pointer, record.dtype.fields[name][1]), dict(record.fields)[name]


@infer_getattr
class Fields(AttributeTemplate):
    key = Ref

    def generic_resolve(self, ref: Ref, name: str) -> Any:
        if not isinstance(ref.layout, Record):
            return None
        fields = dict(ref.layout.fields)
        if name not in fields:
            raise errors.TypingError(f"{ref.layout.name} has no field {name!r}; {suggest(name, fields)}")
        return type_of(fields[name], ref.writable)


@lower_getattr_generic(Ref)
def _get_field(context: Any, builder: ir.IRBuilder, ref: Ref, pointer: ir.Value, name: str) -> ir.Value:
    return load(context, builder, *field(builder, pointer, ref.layout, name))


@lower_setattr_generic(Ref)
def _set_field(context: Any, builder: ir.IRBuilder, typed: Any, values: Any, name: str) -> None:
    require_writable(typed.args[0])
    store(context, builder, *field(builder, values[0], typed.args[0].layout, name), values[1], typed.args[1])


def array_in(kind: Any) -> Array | None:
    return kind.layout if isinstance(kind, Ref) and isinstance(kind.layout, Array) else None


def item(context: Any, builder: ir.IRBuilder, pointer: ir.Value, array: Array, index: ir.Value, kind: Any) -> ir.Value:
    """The address of an item. The check is nearly free, and keeps a user's slip from crashing Python."""
    index = context.cast(builder, index, kind, types.int64)
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, I64(array.length))):
        context.call_conv.return_user_exc(builder, IndexError)
    return advance(builder, pointer, array.item.dtype.itemsize, index)


@defines(operator.getitem, (Ref, types.Integer), (Ref, Lanes))
def _get_item(ref: Any, index: Any) -> Definition:
    array = array_in(ref)
    if array and index == INTS:
        if array.item != Number("int16"):
            raise errors.TypingError("lanes can index only an array of Short")
        return INTS, lambda _, builder, table, indices: look_up_near_the_start(builder, table, array.length, indices)
    if not array or not isinstance(index, types.Integer):
        return None

    def emit(context: Any, builder: ir.IRBuilder, pointer: ir.Value, position: ir.Value) -> ir.Value:
        return load(context, builder, item(context, builder, pointer, array, position, index), array.item)

    return type_of(array.item, ref.writable), emit


@defines(operator.setitem, (Ref, types.Integer, types.Any))
def _set_item(ref: Any, index: Any, source: Any) -> Definition:
    array = array_in(ref)
    if not array or not isinstance(index, types.Integer) or not isinstance(source, OPERANDS):
        return None

    def emit(context: Any, builder: ir.IRBuilder, pointer: ir.Value, position: ir.Value, value: Any) -> None:
        require_writable(ref)
        store(context, builder, item(context, builder, pointer, array, position, index), array.item, value, source)

    return types.none, emit


@defines(len, (Ref,))
def _length(ref: Any) -> Definition:
    array = array_in(ref)
    return (types.int64, lambda *_: I64(array.length)) if array else None
