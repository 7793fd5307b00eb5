"""Moves the batch API's flat arrays into and out of its blocks. Compiled."""

import numpy as np

from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.lanes import lowest_bit, to_bits, where
from bigday_sim.compiler.layout import Address, Struct, array
from bigday_sim.compiler.pointers import at, by_lane
from bigday_sim.core.turn import MOVES_PER_WORD, count_legal, is_legal, nth_legal
from bigday_sim.engine.blocks import ANSWERED, WAITING
from bigday_sim.engine.lane_moves import Cell
from bigday_sim.engine.loop import LoopContext, block_at

BITS_AS_BYTES = np.unpackbits(np.arange(256, dtype=np.uint8), bitorder="little").view(np.int64)


class Exchange(Struct):
    """Arrays of int16, with an entry for each game."""

    moves: Address
    seats: Address
    counts: Address
    live: Address
    illegal: int
    """The first game whose move is illegal, or -1."""


class Flags(Struct):
    """A NumPy bool for each move of a word."""

    eights: list[int] = array(MOVES_PER_WORD // 8)


def accept_moves(context: LoopContext, exchange: Exchange) -> None:
    for index in range(context.block_count):
        block = block_at(context, index)
        if block.status == WAITING:
            block.event.values[0] = at(Cell, exchange.moves, index).value
            wrong = to_bits(block.state.moving & ~is_legal(block.state, block.event.values[0]))
            if wrong:
                exchange.illegal = index * WIDTH + lowest_bit(wrong)
                return
    exchange.illegal = -1
    for index in range(context.block_count):
        if block_at(context, index).status == WAITING:
            block_at(context, index).status = ANSWERED


def describe(context: LoopContext, exchange: Exchange) -> None:
    for index in range(context.block_count):
        block = block_at(context, index)
        waiting = block.status == WAITING
        moving = block.state.moving & waiting
        at(Cell, exchange.seats, index).value = where(moving, block.state.seat, -1)
        at(Cell, exchange.counts, index).value = where(moving, count_legal(block.state), 0)
        at(Cell, exchange.live, index).value = block.state.live & waiting


def find_nth_legal(context: LoopContext, exchange: Exchange) -> None:
    for index in range(context.block_count):
        cell = at(Cell, exchange.moves, index)
        cell.value = nth_legal(block_at(context, index).state, cell.value)


def mark_legal(context: LoopContext, mask: Address, words_in_a_row: int) -> None:
    """`mask` starts as zeros, with a row for each game."""
    for index in range(context.block_count):
        block = block_at(context, index)
        legal, lanes = by_lane(block.state.legal), to_bits(block.state.moving) if block.status == WAITING else 0
        while lanes:
            lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
            for word in range(block.state.words):
                flags, bits = at(Flags, mask, (index * WIDTH + lane) * words_in_a_row + word), legal[word][lane]
                flags.eights[0], flags.eights[1] = BITS_AS_BYTES[bits & 255], BITS_AS_BYTES[bits >> 8 & 255]
