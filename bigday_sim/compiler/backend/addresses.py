"""The compiled form of `compiler.pointers`."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_constant
from numba.extending import models, register_model, typeof_impl

from bigday_sim.compiler import pointers
from bigday_sim.compiler.backend.records import Ref, advance, array_in, field, load, require_writable, type_of
from bigday_sim.compiler.backend.vectors import Definition, defines
from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.instructions import BYTES, ENTRY_POINT, I32, I64, intrinsic, spread
from bigday_sim.compiler.layout import Array, Layout, Number, Record, Struct, layout_of

MOST_CLEARED_INLINE = 40 * WIDTH
"""Bytes. A call would first have to put every vector register aside."""


class StructClass(types.Dummy):
    """A Struct subclass used as a value, as in `at(Sheet, address)`."""

    def __init__(self, layout: Record) -> None:
        self.layout = layout
        super().__init__(f"class {type_of(layout)}")


register_model(StructClass)(models.OpaqueModel)
lower_constant(StructClass)(lambda context, *_: context.get_dummy_value())


@typeof_impl.register(type(Struct))
def _type_of_struct(struct: type, _: Any) -> StructClass:
    return StructClass(layout_of(struct))


def as_pointer(context: Any, builder: ir.IRBuilder, value: ir.Value, kind: Any) -> ir.Value:
    if isinstance(kind, Ref):
        return value
    return builder.inttoptr(context.cast(builder, value, kind, types.int64), BYTES)


@defines(pointers.at)
def _at(struct: Any, address: Any, index: Any = None) -> Definition:
    def emit(context: Any, builder: ir.IRBuilder, _: Any, start: ir.Value, *position: ir.Value) -> ir.Value:
        count = context.cast(builder, position[0], index, types.int64) if position else I64(0)
        return advance(builder, as_pointer(context, builder, start, address), struct.layout.dtype.itemsize, count)

    return (type_of(struct.layout), emit) if isinstance(struct, StructClass) else None


@defines(pointers.local)
def _local(struct: Any) -> Definition:
    def emit(_: Any, builder: ir.IRBuilder, __: Any) -> ir.Value:
        with builder.goto_entry_block():
            memory = builder.alloca(ir.IntType(8), I32(struct.layout.dtype.itemsize))
        memory.align = struct.layout.alignment
        return memory

    return (type_of(struct.layout), emit) if isinstance(struct, StructClass) else None


@defines(pointers.address_of)
def _address_of(record: Any) -> Definition:
    return types.int64, lambda _, builder, pointer: builder.ptrtoint(pointer, I64)


@defines(pointers.size_of)
def _size_of(struct: Any) -> Definition:
    return types.int64, lambda *_: I64(struct.layout.dtype.itemsize)


@defines(pointers.by_lane)
def _by_lane(ref: Any) -> Definition:
    array = array_in(ref)
    if not array or not isinstance(array.item, Number) or not array.item.lanes:
        return None
    row = Array(Number(array.item.dtype.base.name), WIDTH)
    return type_of(Array(row, array.length), ref.writable), lambda _, __, pointer: pointer


@defines(pointers.read_only)
def _read_only(ref: Any) -> Definition:
    return type_of(ref.layout, writable=False), lambda _, __, pointer: pointer


@defines(pointers.fields_of)
def _fields_of(ref: Any) -> Definition:
    kind = types.Tuple([type_of(layout) for _, layout in ref.layout.fields])

    def emit(context: Any, builder: ir.IRBuilder, pointer: ir.Value) -> ir.Value:
        places = (field(builder, pointer, ref.layout, name) for name, _ in ref.layout.fields)
        return context.make_tuple(builder, kind, [load(context, builder, *place) for place in places])

    return kind, emit


@defines(pointers.copy_bytes)
def _copy_bytes(*_: Any) -> Definition:
    def emit(_: Any, builder: ir.IRBuilder, target: ir.Value, source: ir.Value, size: ir.Value) -> None:
        cgutils.raw_memcpy(builder, builder.inttoptr(target, BYTES), builder.inttoptr(source, BYTES), size, 1)

    return types.none, emit


@defines(pointers.clear)
def _clear(ref: Any) -> Definition:
    def emit(_: Any, builder: ir.IRBuilder, pointer: ir.Value) -> None:
        require_writable(ref)
        size = ref.layout.dtype.itemsize
        name = "llvm.memset.inline.p0.i64" if size <= MOST_CLEARED_INLINE else "llvm.memset.p0.i64"
        intrinsic(builder, name, ir.VoidType(), pointer, ir.IntType(8)(0), I64(size), cgutils.false_bit)

    return (types.none, emit) if isinstance(ref, Ref) else None


@defines(pointers.spread_lane)
def _spread_lane(ref: Any, _: Any, __: Any) -> Definition:
    return types.none, lambda _, builder, *values: _emit_spread(builder, ref.layout, *values)


def _emit_spread(builder: ir.IRBuilder, layout: Layout, target: ir.Value, source: ir.Value, lane: ir.Value) -> None:
    if isinstance(layout, Record):
        for name, inner in layout.fields:
            ends = [field(builder, pointer, layout, name)[0] for pointer in (target, source)]
            _emit_spread(builder, inner, ends[0], ends[1], lane)
    elif isinstance(layout, Array):
        size = layout.item.dtype.itemsize
        with cgutils.for_range(builder, I64(layout.length)) as loop:
            copy = advance(builder, target, size, loop.index)
            if layout.per_lane:
                cgutils.raw_memcpy(builder, copy, advance(builder, source, size, lane), I64(size), 1)
            else:
                _emit_spread(builder, layout.item, copy, advance(builder, source, size, loop.index), lane)
    else:
        size = layout.dtype.base.itemsize
        element = ir.IntType(8 * size)
        place = advance(builder, source, size, lane) if layout.lanes else source
        value = builder.load(builder.bitcast(place, element.as_pointer()))
        value = spread(builder, value, ir.VectorType(element, WIDTH)) if layout.lanes else value
        builder.store(value, builder.bitcast(target, value.type.as_pointer()), align=1)


@defines(pointers.is_set)
def _is_set(flag: Any) -> Definition:
    def emit(_: Any, builder: ir.IRBuilder, address: ir.Value) -> ir.Value:
        return cgutils.is_not_null(builder, builder.load_atomic(builder.inttoptr(address, BYTES), "monotonic", 1))

    return types.boolean, emit


@defines(pointers.call)
def _call(_: Any, *kinds: Any) -> Definition:
    def emit(context: Any, builder: ir.IRBuilder, function: ir.Value, *values: ir.Value) -> None:
        arguments = [as_pointer(context, builder, *each) for each in zip(values, kinds, strict=True)]
        arguments += [BYTES(None)] * (len(ENTRY_POINT.args) - len(arguments))
        status = builder.call(builder.inttoptr(function, ENTRY_POINT.as_pointer()), arguments)
        with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, status)):
            context.call_conv.return_user_exc(builder, RuntimeError)

    return types.none, emit
