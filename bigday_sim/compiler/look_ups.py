"""`table[lanes]`: each game's own entry of a table, by shuffles where the processor has them."""

from collections.abc import Callable

from llvmlite import ir

from bigday_sim.compiler.cpu import HAS_AVX2, HAS_AVX512, HAS_NEON, WIDTH
from bigday_sim.compiler.instructions import I1, I16, I32, I64, SHORTS, intrinsic

PAGE = 8 if HAS_AVX2 and not HAS_AVX512 else 32
"""The entries that one shuffle chooses among."""


def look_up(builder: ir.IRBuilder, table: ir.Value, length: int, indices: ir.Value) -> ir.Value:
    find = _from_pages if _has_pages(length) else _lane_by_lane
    return find(builder, table, length, _clamped(builder, indices, length))


def look_up_near_the_start(builder: ir.IRBuilder, table: ir.Value, length: int, indices: ir.Value) -> ir.Value:
    """The same, but quicker for a table that is sized for the limits, of which real rules use only the start."""
    if length == PAGE or not _has_pages(length):
        return look_up(builder, table, length, indices)
    usual = max(PAGE, 16 if length == 32 else 24)
    near, before = _from_pages(builder, table, usual, indices), builder.block
    beyond = builder.icmp_unsigned(">=", indices, SHORTS(usual))
    with builder.if_then(intrinsic(builder, f"llvm.vector.reduce.or.v{WIDTH}i1", I1, beyond), likely=False):
        far, inside = look_up(builder, table, length, indices), builder.block
    found = builder.phi(SHORTS)
    found.add_incoming(near, before)
    found.add_incoming(far, inside)
    return found


def _has_pages(length: int) -> bool:
    return (HAS_AVX2 or HAS_NEON) and length % 32 == 0 and length <= 256


def _clamped(builder: ir.IRBuilder, indices: ir.Value, length: int) -> ir.Value:
    last = SHORTS(length - 1)
    return builder.select(builder.icmp_unsigned("<", indices, last), indices, last)


def _lane_by_lane(builder: ir.IRBuilder, table: ir.Value, length: int, indices: ir.Value) -> ir.Value:
    entries, found = builder.bitcast(table, I16.as_pointer()), SHORTS(None)
    for lane in map(I32, range(WIDTH)):
        index = builder.zext(builder.extract_element(indices, lane), I64)
        found = builder.insert_element(found, builder.load(builder.gep(entries, [index])), lane)
    return found


def _from_pages(builder: ir.IRBuilder, table: ir.Value, length: int, indices: ir.Value) -> ir.Value:
    pages, shuffle = builder.bitcast(table, ir.VectorType(I16, PAGE).as_pointer()), _shuffler(builder, indices)
    picks = [shuffle(builder.load(builder.gep(pages, [I32(page)]), align=1)) for page in range(length // PAGE)]
    found = picks[0]
    for page, picked in enumerate(picks[1:], 1):
        found = builder.select(builder.icmp_signed(">=", indices, SHORTS(page * PAGE)), picked, found)
    return found


def _shuffler(builder: ir.IRBuilder, indices: ir.Value) -> Callable[[ir.Value], ir.Value]:
    if HAS_AVX512:
        return lambda page: intrinsic(builder, "llvm.x86.avx512.permvar.hi.512", SHORTS, page, indices)
    # The others shuffle bytes: entry N is bytes 2N and 2N + 1.
    pairs = builder.mul(builder.and_(indices, SHORTS(PAGE - 1)), SHORTS(0x0202))
    places = builder.bitcast(builder.add(pairs, SHORTS(0x0100)), _bytes(2 * WIDTH))
    shuffle = _neon_shuffle if HAS_NEON else _avx2_shuffle
    return lambda page: builder.bitcast(shuffle(builder, page, places), SHORTS)


def _avx2_shuffle(builder: ir.IRBuilder, page: ir.Value, places: ir.Value) -> ir.Value:
    """It works within each half of a register, so both halves get the page."""
    halves = builder.bitcast(_elements(builder, page, page, [*range(PAGE)] * 2), places.type)
    return intrinsic(builder, "llvm.x86.avx2.pshuf.b", places.type, halves, places)


def _neon_shuffle(builder: ir.IRBuilder, page: ir.Value, places: ir.Value) -> ir.Value:
    """It chooses among four registers of 16 bytes, and fills one."""

    def registers(value: ir.Value) -> list[ir.Value]:
        return [_elements(builder, value, value, [*range(at, at + 16)]) for at in range(0, value.type.count, 16)]

    table = registers(builder.bitcast(page, _bytes(2 * PAGE)))
    low, high = (intrinsic(builder, "llvm.aarch64.neon.tbl4.v16i8", _bytes(16), *table, at) for at in registers(places))
    return _elements(builder, low, high, [*range(2 * WIDTH)])


def _elements(builder: ir.IRBuilder, first: ir.Value, second: ir.Value, chosen: list[int]) -> ir.Value:
    return builder.shuffle_vector(first, second, ir.VectorType(I32, len(chosen))(chosen))


def _bytes(count: int) -> ir.VectorType:
    return ir.VectorType(ir.IntType(8), count)
