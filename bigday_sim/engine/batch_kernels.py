"""Moves the batch API's flat arrays into and out of its tables. Compiled."""

from bigday_sim.core.cpu import WIDTH
from bigday_sim.core.lanes import lowest_bit, to_bits, where
from bigday_sim.core.layout import Address, Struct
from bigday_sim.core.pointers import at
from bigday_sim.core.turn import count_legal, is_legal, nth_legal
from bigday_sim.engine.loop import ANSWERED, WAITING, Cell, Room, table_at


class Exchange(Struct):
    """Arrays of int16, with an entry for each game."""

    moves: Address
    seats: Address
    counts: Address
    live: Address
    illegal: int
    """The first game whose move is illegal, or -1."""


def accept_moves(room: Room, exchange: Exchange) -> None:
    for index in range(room.table_count):
        table = table_at(room, index)
        if table.status == WAITING:
            table.event.values[0] = at(Cell, exchange.moves, index).value
            wrong = to_bits(table.state.moving & ~is_legal(table.state, table.event.values[0]))
            if wrong:
                exchange.illegal = index * WIDTH + lowest_bit(wrong)
                return
    exchange.illegal = -1
    for index in range(room.table_count):
        if table_at(room, index).status == WAITING:
            table_at(room, index).status = ANSWERED


def describe(room: Room, exchange: Exchange) -> None:
    for index in range(room.table_count):
        table = table_at(room, index)
        waiting = table.status == WAITING
        moving = table.state.moving & waiting
        at(Cell, exchange.seats, index).value = where(moving, table.state.seat, -1)
        at(Cell, exchange.counts, index).value = where(moving, count_legal(table.state), 0)
        at(Cell, exchange.live, index).value = table.state.live & waiting


def find_nth_legal(room: Room, exchange: Exchange) -> None:
    for index in range(room.table_count):
        cell = at(Cell, exchange.moves, index)
        cell.value = nth_legal(table_at(room, index).state, cell.value)
