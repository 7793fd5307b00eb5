"""Reading a position, and pricing each legal move as the sum of its parts. Compiled, on lanes."""

from functools import cache
from typing import Any

from bigday_agents.any_game.format_1.numbers import CONSTANT, FRACTION, LARGEST, SHORT, STEPS_IN_ONE
from bigday_agents.learning.log import MOST_TERMS, Log, begin_decision, consider, end_decision, no_choice, term
from bigday_agents.learning.network import find_prices, player_struct
from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.lanes import anywhere, as_floats, as_ints, lowest_bit
from bigday_sim.compiler.layout import Address, Ints, Short, Single, Struct, array, struct_named
from bigday_sim.compiler.pointers import address_of, at, by_lane, call, copy_bytes, out_of_line
from bigday_sim.core.bot_context import BotContext
from bigday_sim.core.game import Kernel
from bigday_sim.core.turn import MAX_MOVES, MAX_PLAYERS, MOVES_PER_WORD, Code, Event, Turn
from bigday_sim.kit.card_state import CardState, has, zone_at
from bigday_sim.kit.knowledge import linked_zones
from bigday_sim.kit.secrets import unseen_zones

HIDDEN, MOST_PARTS = 32, 6


class Source(Struct):
    """A `Read`, and the number that it adds to."""

    number: int
    kind: int
    by_seat: list[int] = array(MAX_PLAYERS)


class Ramp(Struct):
    number: Short
    low: Short
    top: Short
    slope: Single


class Reader(Struct):
    code: Code
    blanked: Address
    """Room for a copy of the block."""
    games_offset: int
    game_size: int
    sources: Address
    source_count: int
    number_count: int
    part_counts: list[Short] = array(MAX_MOVES)
    parts: list[list[Short]] = array(MAX_MOVES, MOST_PARTS)
    """The prices that each move is worth."""


class ShortAt(Struct):
    value: Short


class LongAt(Struct):
    value: int


class FractionAt(Struct):
    value: float


@cache
def kernels_for(inputs: int, prices: int) -> tuple[type, Kernel, Kernel]:
    """The workspace, `describe` and `decide`. They serve every game whose network has this size."""
    hints = {"reader": Reader, "ramps": list[Ramp], "numbers": list[Ints]}
    base = player_struct(inputs, 0, HIDDEN, prices)
    workspace = struct_named("Workspace", hints, base, ramps=array(inputs), numbers=array(inputs))

    def describe(work: Any, state: Turn, rules: Struct, seat: int) -> None:
        read_position(work, state, seat)

    def decide(work: Any, state: Turn, mind: BotContext, event: Event) -> None:
        read_position(work, state, state.seat)
        find_prices(work, prices)
        event.values[0] = best_move(work, state, mind)

    describe.__annotations__["work"] = decide.__annotations__["work"] = workspace
    return workspace, describe, decide


def read_position(work: Any, state: Turn, seat: int) -> None:
    reader, block = work.reader, address_of(state)
    if reader.code.hide:
        copy_bytes(reader.blanked, block, reader.code.state_size)
        block = reader.blanked
        call(reader.code.hide, block, reader.code.rules, seat)
        for lane in range(WIDTH):
            offset = reader.games_offset + lane * reader.game_size
            pool_linked_zones(at(CardState, address_of(state) + offset), at(CardState, block + offset), seat)
    for number in range(reader.number_count):
        work.numbers[number] = 0
    for index in range(reader.source_count):
        source = at(Source, reader.sources, index)
        if source.kind == CONSTANT:
            work.numbers[source.number] += source.by_seat[seat]
            continue
        row, first = by_lane(work.numbers)[source.number], block + reader.games_offset + source.by_seat[seat]
        for lane in range(WIDTH):
            row[lane] += number_at(first + lane * reader.game_size, source.kind)
    for index in range(len(work.inputs)):
        ramp = work.ramps[index]
        rise = as_floats(work.numbers[ramp.number] - ramp.low) * ramp.slope
        work.inputs[index] = as_ints(min(max(rise, 0.0), ramp.top))


@out_of_line
def pool_linked_zones(real: CardState, blanked: CardState, seat: int) -> None:
    """These networks read an unseen zone as the cards of all the unseen zones that have passed cards to and fro."""
    unseen = waiting = unseen_zones(real, seat)
    while waiting:
        group = linked_zones(real, lowest_bit(waiting), unseen)
        waiting &= ~group
        for card in range(zone_at(real, 0).kinds):
            pooled = 0
            for index in range(real.zone_count):
                if has(group, index):
                    pooled += zone_at(real, index).counts[card]
            for index in range(real.zone_count):
                if has(group, index):
                    zone_at(blanked, index).counts[card] = pooled


def number_at(place: Address, kind: int) -> int:
    if kind == SHORT:
        return at(ShortAt, place).value
    if kind == FRACTION:
        value = at(FractionAt, place).value * STEPS_IN_ONE
        return int(value) if abs(value) < LARGEST else LARGEST if value > 0 else -LARGEST
    return max(min(at(LongAt, place).value, LARGEST), -LARGEST)


def best_move(work: Any, state: Turn, mind: BotContext) -> Ints:
    log, best = at(Log, work.log), no_choice()
    begin_decision(log, work, state, mind, state.words * MOVES_PER_WORD * MOST_PARTS // MOST_TERMS + 1)
    for move in range(state.words * MOVES_PER_WORD):
        legal = state.moving & (state.legal[move // MOVES_PER_WORD] >> move % MOVES_PER_WORD & 1 == 1)
        if anywhere(legal):
            worth = as_ints(0)
            for part in range(work.reader.part_counts[move]):
                worth += term(log, work, work.reader.parts[move][part], 1)
            best = consider(log, best, worth, move, legal)
    end_decision(log, best.move)
    return best.move
