"""Pieces of LLVM's IR for lanes of 16 bits. Nothing here needs Numba, which is slow to import."""

from llvmlite import ir

from bigday_sim.compiler.cpu import WIDTH

I1, I16, I32, I64 = (ir.IntType(bits) for bits in (1, 16, 32, 64))
SHORTS = ir.VectorType(I16, WIDTH)
BYTES = ir.IntType(8).as_pointer()
ENTRY_POINT = ir.FunctionType(I32, [BYTES] * 4)
"""The C signature of every entry point. It returns 0, unless it raised."""


def spread(builder: ir.IRBuilder, value: ir.Value, vector: ir.VectorType) -> ir.Value:
    first = builder.insert_element(vector(None), value, I32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(I32, WIDTH)(None))


def intrinsic(builder: ir.IRBuilder, name: str, result: ir.Type, *values: ir.Value) -> ir.Value:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(builder.module.globals.get(name) or ir.Function(builder.module, kind, name), values)


def divide_down(builder: ir.IRBuilder, value: ir.Value, divisor: ir.Value) -> ir.Value:
    """Processors have no vector division of integers, but single precision is exact for 16 bits."""
    floats, words = ir.VectorType(ir.FloatType(), WIDTH), ir.VectorType(I32, WIDTH)
    exact = builder.fdiv(builder.sitofp(value, floats), builder.sitofp(divisor, floats))
    towards_zero = builder.fptosi(exact, words)
    too_high = builder.fcmp_ordered(">", builder.sitofp(towards_zero, floats), exact)
    return builder.sub(builder.trunc(towards_zero, SHORTS), builder.zext(too_high, SHORTS))
