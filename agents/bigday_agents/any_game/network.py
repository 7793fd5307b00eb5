"""The networks that value a move, and their gradients. Compiled.

The first layer is a table, and its sums are the rows that some terms name. Lanes hold units here, and not games. Every
sum is made in one order whatever the number of lanes, so every processor makes the same moves.
"""

import numpy as np

from bigday_agents.any_game.reading import Term
from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.lanes import as_floats, lowest_bit, to_bits, where
from bigday_sim.compiler.layout import Address, Floats, Memory, Single, Struct, allocate, array, layout_of
from bigday_sim.compiler.pointers import address_of, at, by_lane, clear, local, out_of_line

UNITS, SECOND_UNITS = 128, 32
PIECES, SECOND_PIECES = UNITS // WIDTH, SECOND_UNITS // WIDTH


class Row(Struct):
    """A number for each unit of the first layer."""

    pieces: list[Floats] = array(PIECES)


class SecondRow(Struct):
    pieces: list[Floats] = array(SECOND_PIECES)


class SecondNumbers(Struct):
    """The same memory as a `SecondRow`."""

    units: list[Single] = array(SECOND_UNITS)


class Head(Struct):
    """The layers after the first. They take up the first rows of the table."""

    second: list[SecondRow] = array(UNITS)
    second_biases: SecondRow
    last: SecondRow
    last_bias: Single


HEAD_ROWS = -(-layout_of(Head).dtype.itemsize // layout_of(Row).dtype.itemsize)


class Transposed(Struct):
    """The second layer's weights by its own units, for the way back."""

    second: list[Row] = array(SECOND_UNITS)


@out_of_line
def add_rows(sums: Row, start: Row, table: Address, terms: Address, count: int) -> None:
    """Set `sums` to `start` plus the terms."""
    total = local(Row)
    for piece in range(PIECES):
        total.pieces[piece] = start.pieces[piece]
    for index in range(count):
        term = at(Term, terms, index)
        add_row(total, at(Row, table, term.row), term.amount)
    for piece in range(PIECES):
        sums.pieces[piece] = total.pieces[piece]


@out_of_line
def add_to_rows(table: Address, terms: Address, count: int, change: Row) -> None:
    """The way back through `add_rows`."""
    held = local(Row)
    for piece in range(PIECES):
        held.pieces[piece] = change.pieces[piece]
    for index in range(count):
        term = at(Term, terms, index)
        add_row(at(Row, table, term.row), held, term.amount)


def add_row(total: Row | SecondRow, row: Row | SecondRow, amount: float) -> None:
    for piece in range(len(total.pieces)):
        total.pieces[piece] += row.pieces[piece] * amount


@out_of_line
def output(head: Head, sums: Row, second: SecondRow) -> float:
    """From the first layer's sums. It leaves the second layer's activations in `second`."""
    total = local(SecondRow)
    for piece in range(SECOND_PIECES):
        total.pieces[piece] = head.second_biases.pieces[piece]
    for piece in range(PIECES):
        active = to_bits(sums.pieces[piece] > 0)
        while active:
            lane = lowest_bit(active)
            active &= active - 1
            add_row(total, head.second[piece * WIDTH + lane], by_lane(sums.pieces)[piece][lane])
    for piece in range(SECOND_PIECES):
        second.pieces[piece] = max(total.pieces[piece], 0.0)
        total.pieces[piece] = second.pieces[piece] * head.last.pieces[piece]
    return head.last_bias + _add_up(total)


def back_through_head(
    head: Head, transposed: Transposed, gradient: Head, sums: Row, second: SecondRow, error: float, back: Row
) -> None:
    """Add to the head's `gradient`, and set `back` to that of the first layer's sums."""
    by_unit = local(SecondRow)
    gradient.last_bias += error
    add_row(gradient.last, second, error)
    clear(back)
    for piece in range(SECOND_PIECES):
        is_active = second.pieces[piece] > 0
        by_unit.pieces[piece] = where(is_active, head.last.pieces[piece] * error, 0.0)
        active = to_bits(is_active)
        while active:
            lane = lowest_bit(active)
            active &= active - 1
            add_row(back, transposed.second[piece * WIDTH + lane], by_lane(by_unit.pieces)[piece][lane])
    add_row(gradient.second_biases, by_unit, 1.0)
    for piece in range(PIECES):
        active = to_bits(sums.pieces[piece] > 0)
        while active:
            lane = lowest_bit(active)
            active &= active - 1
            add_row(gradient.second[piece * WIDTH + lane], by_unit, by_lane(sums.pieces)[piece][lane])
    back_through_rectifier(back, sums)


def back_through_rectifier(back: Row, sums: Row) -> None:
    for piece in range(PIECES):
        back.pieces[piece] = where(sums.pieces[piece] > 0, back.pieces[piece], 0.0)


def rectify(sums: Row) -> None:
    for piece in range(PIECES):
        sums.pieces[piece] = max(sums.pieces[piece], 0.0)


def transpose(head: Head, transposed: Transposed) -> None:
    for unit in range(UNITS):
        weights = at(SecondNumbers, address_of(head.second[unit]))
        for second in range(SECOND_UNITS):
            by_lane(transposed.second[second].pieces)[unit // WIDTH][unit % WIDTH] = weights.units[second]


def dot(first: Row, second: Row) -> float:
    total = local(SecondRow)
    for piece in range(SECOND_PIECES):
        total.pieces[piece] = as_floats(0.0)
    for piece in range(PIECES):
        total.pieces[piece % SECOND_PIECES] += first.pieces[piece] * second.pieces[piece]
    return _add_up(total)


def _add_up(row: SecondRow) -> float:
    """In pairs, so that no sum waits long for another."""
    units = at(SecondNumbers, address_of(row)).units
    for halving in range(1, 6):
        half = SECOND_UNITS >> halving
        for unit in range(half):
            units[unit] += units[unit + half]
    return units[0]


def exponential(power: float) -> float:
    """Nearly e to this power. The C library's own differs between systems in its last bit."""
    value = 1 + max(min(power, 30.0), -30.0) / 1024
    for _ in range(10):
        value *= value
    return value


def logistic(value: float) -> float:
    return 1 / (1 + exponential(-value))


def new_rows(count: int) -> Memory:
    """(row, unit), aligned for vector loads. This is not compiled."""
    return allocate(Row, count).view(np.float32).reshape(count, UNITS)
