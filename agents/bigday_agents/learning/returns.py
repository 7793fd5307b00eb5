"""What each decision turned out to be worth: the λ-return (Sutton and Barto, 2018, section 12.1)."""

import numpy as np

from bigday_agents.learning.log import Entry
from bigday_sim.compiler.layout import Address, Memory, Struct, address, allocate
from bigday_sim.compiler.native import native
from bigday_sim.compiler.pointers import at


class Place(Struct):
    value: int


class Trace(Struct):
    decay: float
    count: int
    players: Address
    """By decision, as are the values, which become the returns."""
    values: Address
    later: Address
    """By player: the return of their next decision back."""


def find_returns(players: Memory, values: Memory, final_worth: Memory, decay: float) -> Memory:
    """The decisions are in the order in which they were made. `players` has each one's place in `final_worth`."""
    players, returns, later = players.astype(np.int64), values.astype(np.float32), final_worth.astype(np.float32, "C")
    trace = allocate(Trace)
    trace[0] = decay, len(players), address(players), address(returns), address(later)
    native(work_backwards)(trace)
    return returns


def work_backwards(trace: Trace) -> None:
    """Compiled."""
    for index in range(trace.count - 1, -1, -1):
        entry, later = at(Entry, trace.values, index), at(Entry, trace.later, at(Place, trace.players, index).value)
        entry.value, later.value = later.value, entry.value + trace.decay * (later.value - entry.value)
