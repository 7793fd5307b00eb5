"""Turns the differences between two glimpses into terms: rows of the network's table, each with an amount. Compiled.

A move changes few numbers, so the network's first layer is brought up to date by adding few rows.
"""

from bigday_agents.any_game.numbers import FRACTION, SHORT
from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.lanes import lowest_bit, to_bits
from bigday_sim.compiler.layout import Address, Int32, Ints, Short, Single, Struct
from bigday_sim.compiler.pointers import at, out_of_line

STEPS_IN_ONE, LARGEST = 16, 32_000
"""A fraction is counted in sixteenths."""
CELL_SIZE, LONG_SIZE = 2, 8
MOST_TERMS_OF_A_NUMBER = 5


class Term(Struct):
    row: Int32
    amount: Single


class Reading(Struct):
    """How a number becomes terms. Between `low` and `high` it has a row at each multiple of `1 << shift`, and a value
    between two of those takes a share of each. Beyond them it goes on in a straight line. 0 never has a term."""

    kind: Int32
    low: Int32
    high: Int32
    shift: Int32
    zero_row: Int32
    slope_row: Int32


class Reader(Struct):
    """For one seat. A cell is two bytes of a glimpse."""

    stretches: int
    """How many times WIDTH cells there are."""
    watched: Address
    """By cell: all ones if it is part of a number that is read, and otherwise 0."""
    reading_of: Address
    """By cell: an index into `readings`."""
    readings: Address


class Stretch(Struct):
    cells: Ints


class Index(Struct):
    value: Int32


class ShortAt(Struct):
    value: Short


class LongAt(Struct):
    value: int


class FractionAt(Struct):
    value: float


@out_of_line
def note_changes(reader: Reader, old: Address, new: Address, share: float, terms: Address) -> int:
    """Write `share` of the terms that lead from one glimpse to another, and return how many there are."""
    count, last_read = 0, -1
    for stretch in range(reader.stretches):
        differences = at(Stretch, old, stretch).cells ^ at(Stretch, new, stretch).cells
        changed = to_bits(differences & at(Stretch, reader.watched, stretch).cells != 0)
        while changed:
            cell = stretch * WIDTH + lowest_bit(changed)
            changed &= changed - 1
            reading = at(Reading, reader.readings, at(Index, reader.reading_of, cell).value)
            offset = cell * CELL_SIZE if reading.kind == SHORT else cell * CELL_SIZE & -LONG_SIZE
            if offset != last_read:
                last_read = offset
                was, now = number_at(old + offset, reading.kind), number_at(new + offset, reading.kind)
                count = _note_change(reading, was, now, share, terms, count)
    return count


def number_at(place: Address, kind: int) -> int:
    if kind == SHORT:
        return at(ShortAt, place).value
    if kind == FRACTION:
        value = at(FractionAt, place).value * STEPS_IN_ONE
        if abs(value) < LARGEST:
            return int(value)
        return LARGEST if value > 0 else -LARGEST
    return max(min(at(LongAt, place).value, LARGEST), -LARGEST)


def add_term(terms: Address, count: int, row: int, amount: float) -> int:
    term = at(Term, terms, count)
    term.row, term.amount = row, amount
    return count + 1


def _note_change(reading: Reading, was: int, now: int, share: float, terms: Address, count: int) -> int:
    was_within, now_within = max(min(was, reading.high), reading.low), max(min(now, reading.high), reading.low)
    beyond = (now - now_within) - (was - was_within)
    if beyond:
        count = add_term(terms, count, reading.slope_row, share * beyond)
    if was_within != now_within:
        count = _note_value(reading, was_within, -share, terms, count)
        count = _note_value(reading, now_within, share, terms, count)
    return count


def _note_value(reading: Reading, value: int, share: float, terms: Address, count: int) -> int:
    below, step = value >> reading.shift, 1 << reading.shift
    part = (value & (step - 1)) / step
    if below:
        count = add_term(terms, count, reading.zero_row + below, share * (1 - part))
    if part:
        count = add_term(terms, count, reading.zero_row + below + 1, share * part)
    return count
