"""A block of games in play, as the loop and Python both see it."""

from functools import cache

from bigday_sim.compiler.lanes import as_words, lane_numbers
from bigday_sim.compiler.layout import Ints, Mask, Short, Struct, Words, array, struct_named
from bigday_sim.core.bot_context import BotContext
from bigday_sim.core.luck import Luck
from bigday_sim.core.turn import MAX_PLAYERS, Event, Turn

FREE, PLAYING, WAITING, ANSWERED, PAUSED, RESUMED, FINISHED, ILLEGAL, TO_MERGE = range(9)
"""A block's status. Python turns WAITING (for a move) into ANSWERED, and PAUSED into RESUMED."""


class Job(Struct):
    """A block's games: deals at even steps, all with one seating."""

    first_deal: int
    deal_step: int
    count: int
    rotation: int
    column: int
    """Where its results go."""
    seating: list[Short] = array(MAX_PLAYERS)


class Block(Struct):
    """It holds no pointer into itself, so a copy of it is a fork."""

    status: int
    job: Job
    rounds: int
    """How often it has come to the phase before which blocks are merged."""
    is_merged: bool
    """Whether it has games of other jobs. Each then has its own column, while its result is still to be recorded."""
    unrecorded: Mask
    columns: Words
    trace: Ints
    """A checksum of the moves so far."""
    luck: Luck
    event: Event
    minds: list[BotContext] = array(MAX_PLAYERS)
    state: Turn


@cache
def block_struct(state: type[Turn]) -> type:
    return struct_named("Block", {"state": state}, base=Block)


def keep_only(block: Block, games: int) -> None:
    """`games` has a bit for each lane."""
    block.unrecorded = as_words(games) >> lane_numbers() & 1 == 1
    block.state.live, block.state.moving = block.unrecorded, block.state.moving & block.unrecorded
