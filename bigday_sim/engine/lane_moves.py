"""Moves games from the lanes of one block into those of another."""

from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.lanes import lowest_bit, where
from bigday_sim.compiler.layout import (
    Address,
    Ints,
    Short,
    Struct,
    array,
)
from bigday_sim.compiler.pointers import address_of, at, by_lane, local, size_of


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
    entries: list[Short] = array(32)


class WideTable(Struct):
    """The halves of numbers that have 32 bits."""

    entries: list[Short] = array(2 * WIDTH)


class Route(Struct):
    sources: list[Ints] = array(1)
    """For each lane of the target, the one that it gets, or -1."""
    halves: list[Ints] = array(2)
    """The same, for a `WideTable`."""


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
    route.sources[0], route.halves[0], route.halves[1] = -1, -1, -1
    while room and games:
        to_lane, from_lane = lowest_bit(room), lowest_bit(games)
        room, games = room & (room - 1), games & (games - 1)
        by_lane(route.sources)[0][to_lane] = from_lane
        for half in range(2):
            at(WideTable, address_of(route.halves)).entries[2 * to_lane + half] = 2 * from_lane + half
    shuffle(Table, fields.narrow, target, source, route.sources[0])
    for part in range(2):
        shuffle(WideTable, fields.wide, target + part * size_of(Cell), source, route.halves[part])
    return games


def shuffle(table: type[Table | WideTable], offsets: Offsets, target: Address, source: Address, route: Ints) -> None:
    arrives, sources = route >= 0, max(route, 0)
    for index in range(offsets.count):
        offset = offset_at(offsets, index)
        cell = at(Cell, target + offset)
        cell.value = where(arrives, at(table, source + offset).entries[sources], cell.value)
