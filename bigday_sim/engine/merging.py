"""Between rounds, fills blocks with games that can be played together. No game can tell.

Games wait on spare blocks for others that have come as far and are of the same group. All of them have one seating,
because the spares are emptied before a job with another seating begins.
"""

from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.lanes import as_ints, count_bits, in_lane, lowest_bit, to_bits
from bigday_sim.compiler.layout import Address, Struct, array
from bigday_sim.compiler.pointers import address_of, at, copy_bytes
from bigday_sim.engine.blocks import FREE, RESUMED, Block, keep_only
from bigday_sim.engine.lane_moves import Cell, Fields, are_in_step, move_lanes

THIN_AT = 3 * WIDTH // 4
"""With no more games than this, it pays to merge a block with others."""
SPARES, ROUNDS, GROUPS = 128, 32, 16


class Stack(Struct):
    count: int
    blocks: list[Address] = array(SPARES)


class Spares(Struct):
    fields: Fields
    block_size: int
    """The bytes that are in use."""
    group_offset: int
    """Where a block says which group each game is in, or 0 if all are in one."""
    empty: Stack
    full: Stack
    filling: list[Address] = array(ROUNDS * GROUPS)
    """By round and then by group, or 0."""


def are_in_use(spares: Spares) -> bool:
    return spares.empty.count < SPARES


def should_merge(spares: Spares, block: Block) -> bool:
    games = to_bits(block.state.live)
    return count_bits(games) <= THIN_AT or first_group(spares, block, games)[1] != games


def merge(spares: Spares, block: Block) -> int:
    """Leave each group on its spare, but for one whose spare can fill this block up. Returns the block's status."""
    left, filler = to_bits(block.state.live), 0
    while left:
        place, games = first_group(spares, block, left)
        left -= games
        if not filler and can_fill(spares, block, place, games):
            filler = spares.filling[place]
        else:
            leave(spares, block, place, games)
    if filler:
        spare = at(Block, filler)
        keep_only(spare, move_games(spares, block, spare, to_bits(spare.state.live)))
    return RESUMED if count_live(block) else FREE


def first_group(spares: Spares, block: Block, games: int) -> tuple[int, int]:
    """Its place in `filling`, and those of the games that are in it."""
    groups = at(Cell, address_of(block) + spares.group_offset).value & GROUPS - 1 if spares.group_offset else as_ints(0)
    group = in_lane(groups, lowest_bit(games))
    return block.rounds % ROUNDS * GROUPS + group, games & to_bits(groups == group)


def can_join(spares: Spares, block: Block, place: int) -> bool:
    return spares.filling[place] != 0 and are_in_step(spares.fields, address_of(block), spares.filling[place])


def can_fill(spares: Spares, block: Block, place: int, games: int) -> bool:
    """The spare must have a game left over."""
    return can_join(spares, block, place) and count_live(at(Block, spares.filling[place])) + count_bits(games) > WIDTH


def leave(spares: Spares, block: Block, place: int, games: int) -> None:
    """Games that no spare can take stay on the block."""
    others = to_bits(block.state.live) - games
    while games:
        spare = at(Block, spares.filling[place])
        if not spares.filling[place] and spares.empty.count:
            spares.filling[place] = pop(spares.empty)
            spare = at(Block, spares.filling[place])
            copy_bytes(address_of(spare), address_of(block), spares.block_size)
            keep_only(spare, games)
            games = 0
        elif can_join(spares, block, place):
            games = move_games(spares, spare, block, games)
        else:
            break
        if count_live(spare) == WIDTH:
            spares.filling[place] = 0
            push(spares.full, address_of(spare))
    keep_only(block, others | games)


def take_spare(spares: Spares, block: Block, more_are_coming: bool) -> bool:
    """Go on with a full one. If no more games will come, go on with the earliest, which later ones may yet join."""
    spare = pop(spares.full) if spares.full.count else 0
    for place in range(0 if spare or more_are_coming or not are_in_use(spares) else len(spares.filling)):
        if spares.filling[place]:
            spare, spares.filling[place] = spares.filling[place], 0
            break
    if spare:
        copy_bytes(address_of(block), spare, spares.block_size)
        block.status = RESUMED
        push(spares.empty, spare)
    return spare != 0


def count_live(block: Block) -> int:
    return count_bits(to_bits(block.state.live))


def move_games(spares: Spares, target: Block, source: Block, games: int) -> int:
    """Returns those that there was no room for."""
    return move_lanes(spares.fields, address_of(target), to_bits(~target.state.live), address_of(source), games)


def push(stack: Stack, block: Address) -> None:
    stack.blocks[stack.count] = block
    stack.count += 1


def pop(stack: Stack) -> Address:
    stack.count -= 1
    return stack.blocks[stack.count]
