"""Moves games from the lanes of one block into those of another."""

from collections.abc import Iterator

import numpy as np

from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.lanes import lowest_bit, where
from bigday_sim.compiler.layout import (
    Address,
    Array,
    Int32,
    Ints,
    Layout,
    Memory,
    Number,
    Short,
    Struct,
    address,
    array,
)
from bigday_sim.compiler.pointers import at, by_lane, local


class Offsets(Struct):
    values: Address
    count: int


class Fields(Struct):
    """Where a block keeps its games, in bytes from its start."""

    narrow: Offsets
    """Lanes of 16 bits, and then of 32."""
    wide: Offsets
    shared: Offsets
    """Plain integers, which all its games have in common."""


class Integer(Struct):
    value: int


class Cell(Struct):
    value: Ints


class Table(Struct):
    by_lane: list[Short] = array(32)


class WideCell(Struct):
    by_lane: list[Int32] = array(WIDTH)


class Route(Struct):
    sources: list[Ints] = array(1)
    """For each lane of the target, the one that it gets, or -1."""


def numbers_in(layout: Layout, offset: int = 0) -> Iterator[tuple[Number, int]]:
    if isinstance(layout, Number):
        yield layout, offset
    elif isinstance(layout, Array):
        for index in range(layout.length):
            yield from numbers_in(layout.item, offset + index * layout.item.dtype.itemsize)
    else:
        for name, inner in layout.fields:
            yield from numbers_in(inner, offset + layout.dtype.fields[name][1])  # type: ignore[index]


def point_at(offsets: Memory, values: list[int]) -> Memory:
    """The caller must keep the array that it returns."""
    kept = np.array(values, np.int64)
    offsets["values"], offsets["count"] = address(kept), len(kept)
    return kept


def offset_at(offsets: Offsets, index: int) -> int:
    return at(Integer, offsets.values, index).value


def are_in_step(fields: Fields, first: Address, second: Address) -> bool:
    for index in range(fields.shared.count):
        offset = offset_at(fields.shared, index)
        if at(Integer, first + offset).value != at(Integer, second + offset).value:
            return False
    return True


def move_lanes(fields: Fields, target: Address, room: int, source: Address, games: int) -> int:
    """Copy as many games as there is room for. Both have a bit for each lane, as has the result: the games left."""
    route = local(Route)
    route.sources[0] = -1
    while room and games:
        to_lane, from_lane = lowest_bit(room), lowest_bit(games)
        room, games = room & (room - 1), games & (games - 1)
        by_lane(route.sources)[0][to_lane] = from_lane
        for index in range(fields.wide.count):
            offset = offset_at(fields.wide, index)
            at(WideCell, target + offset).by_lane[to_lane] = at(WideCell, source + offset).by_lane[from_lane]
    arrives, sources = route.sources[0] >= 0, max(route.sources[0], 0)
    for index in range(fields.narrow.count):
        offset = offset_at(fields.narrow, index)
        cell = at(Cell, target + offset)
        cell.value = where(arrives, at(Table, source + offset).by_lane[sources], cell.value)
    return games
